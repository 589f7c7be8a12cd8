"""Stored layers in, a JPEG out. `cartographer.Cartographer` is the way in."""
