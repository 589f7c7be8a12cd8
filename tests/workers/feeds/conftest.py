from tests.workers.sources.desk import desk  # noqa: F401
