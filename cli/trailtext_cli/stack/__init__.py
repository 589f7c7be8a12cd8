"""Runs the whole service on one machine, without Docker."""
