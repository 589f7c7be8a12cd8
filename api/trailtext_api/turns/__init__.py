"""Answering a text: the inbox consumer, the model loop, the planner and the reply check."""
