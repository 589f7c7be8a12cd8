"""What is written on and round a map. Both renderers share it."""
