"""How a worker waits for Redis to come back."""

import structlog
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu import Connection

_PAUSE_S = 1

log = structlog.get_logger()


class PromptConsumer(Consumer):
    """Celery's own pause grows to 30 seconds, which would be added to every long outage."""

    def ensure_connected(self, conn: Connection) -> Connection:
        return conn.ensure_connection(
            errback=lambda error, _: log.warning(
                "Redis is not answering", error=type(error).__name__
            ),
            interval_start=_PAUSE_S,
            interval_step=0,
            interval_max=_PAUSE_S,
            callback=maybe_shutdown,
        )
