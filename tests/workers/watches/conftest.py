from tests.workers.watches.lookout import lookout  # noqa: F401
