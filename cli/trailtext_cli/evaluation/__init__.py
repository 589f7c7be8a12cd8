"""The cases and scores of `trailtext eval`."""
