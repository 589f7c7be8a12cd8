"""Readers for the files that people keep routes in. Each gives a list of `Feature`."""
