"""The `trailtext` command, the launcher and the sample feeds. It may import every other package."""
