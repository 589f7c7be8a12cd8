"""Celery's configuration."""

from celery import Celery

from trailtext.settings import Settings


def make_celery(settings: Settings) -> Celery:
    app = Celery("trailtext", broker=settings.redis_url.get_secret_value(), set_as_current=False)
    app.conf.update(
        # A worker that holds an unacknowledged message exits when Redis restarts. So messages are
        # acknowledged early and never prefetched, and the job's lease is what survives a kill.
        worker_prefetch_multiplier=1,
        worker_disable_prefetch=True,
        broker_transport_options={
            "ack_emulation": False,
            "socket_timeout": 5,
            "socket_connect_timeout": 2,
            "max_retries": 0,
        },
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_ignore_result=True,
        worker_send_task_events=True,
        worker_hijack_root_logger=False,
    )
    return app
