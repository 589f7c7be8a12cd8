"""Where a worker departs from Celery's consumer: waiting for Redis, and telling Flower."""

import time

import structlog
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu import Connection
from kombu.asynchronous import Hub

_PAUSE_S = 1
_GATHER_S = 1

log = structlog.get_logger()


class PromptConsumer(Consumer):
    hub: Hub | None
    _flush_at = 0.0

    def on_send_event_buffered(self) -> None:  # type: ignore[override]
        """Celery sends each of a task's three events alone, which costs more than a short job."""
        if self.hub and time.monotonic() >= self._flush_at:
            self._flush_at = time.monotonic() + _GATHER_S
            self.hub.call_later(_GATHER_S, super().on_send_event_buffered)

    def ensure_connected(self, conn: Connection) -> Connection:
        """Celery's own pause grows to 30 seconds, which would be added to every long outage."""
        return conn.ensure_connection(
            errback=lambda error, _: log.warning(
                "Redis is not answering", error=type(error).__name__
            ),
            interval_start=_PAUSE_S,
            interval_step=0,
            interval_max=_PAUSE_S,
            callback=maybe_shutdown,
        )
