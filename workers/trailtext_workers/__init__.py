"""The Celery workers: everything that touches geometry."""
