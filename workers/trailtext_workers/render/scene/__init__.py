"""What a map holds: its layers, its frame, and which shapes each style layer draws."""
