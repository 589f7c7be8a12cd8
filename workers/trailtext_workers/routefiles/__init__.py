"""Readers for the files that people keep routes in. Each fills a `RouteFile`."""
