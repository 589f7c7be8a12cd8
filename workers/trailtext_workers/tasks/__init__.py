"""Celery's tasks. `fetch`, `render`, `send` and `refresh` each declare those of one queue.

`worker` starts a queue's worker, after calling that module's `load_before_forking`.
"""
