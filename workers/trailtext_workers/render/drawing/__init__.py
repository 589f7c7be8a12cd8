"""Coordinates, shapes, text and the canvas: what the rest of the renderer draws with."""
