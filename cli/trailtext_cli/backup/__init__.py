"""Copying a running stack into one archive, and back into an empty stack."""
