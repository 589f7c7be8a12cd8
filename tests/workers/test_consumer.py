from kombu import Connection

from trailtext_cli.stack.ports import free_ports
from trailtext_workers.tasks.consumer import PromptConsumer


def test_the_pause_between_tries_never_grows(redis_server, monkeypatch):
    connection = Connection(redis_server.url)
    port, connection.port = connection.port, free_ports(1)[0]
    paused_s = []

    def pause(seconds):
        paused_s.append(seconds)
        if sum(paused_s) >= 43:
            connection.port = port

    monkeypatch.setattr("kombu.utils.functional.sleep", pause)
    with PromptConsumer.ensure_connected(None, connection):
        assert sum(paused_s) == 43
