"""The `trailtext` commands that need geometry, each run as its own process."""
