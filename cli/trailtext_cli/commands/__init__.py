"""One module for each `trailtext` command."""
