"""Copying a stack into one archive, and back into an empty stack."""
