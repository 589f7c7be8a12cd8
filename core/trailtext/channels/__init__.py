"""Sending messages: the alphabet, the outbox and the providers."""
