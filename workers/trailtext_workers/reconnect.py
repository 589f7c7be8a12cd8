"""How a worker waits for Redis to come back."""

from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu import Connection

_PAUSE_S = 1


class PromptConsumer(Consumer):
    """Celery's own pause grows to 30 seconds, which would be added to every long outage."""

    def ensure_connected(self, conn: Connection) -> Connection:
        return conn.ensure_connection(
            interval_start=_PAUSE_S, interval_step=0, interval_max=_PAUSE_S, callback=maybe_shutdown
        )
