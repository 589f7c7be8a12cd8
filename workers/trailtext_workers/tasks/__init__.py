"""Celery's tasks. `fetch`, `render`, `send` and `refresh` each declare those of one queue.

A worker imports only its own queue's module, to stay small.
"""
