"""Celery's tasks, and what the worker of each queue runs."""
