"""Measurements and summaries of frames, so that the model never does geometry."""
