"""Replies written by code from a turn's facts, and the lines that a model's draft must not lack."""
