"""Turns the results of tool calls into statements, and references into a reply."""
