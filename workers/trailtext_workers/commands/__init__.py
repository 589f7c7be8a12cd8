"""Aliases that keep `python -m trailtext_workers.commands.NAME` working."""
