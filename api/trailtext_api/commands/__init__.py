"""The `trailtext` commands that need the API package, each run as its own process."""
