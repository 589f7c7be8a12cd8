"""Text messages: their alphabet, devices, keywords and delivery."""
