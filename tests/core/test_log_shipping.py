import subprocess
import sys
from datetime import timedelta

import pytest
import redis

from tests.standins.waiting import wait_for
from trailtext import log_shipping
from trailtext.log_shipping import Shipper, stored_form
from trailtext.records.base import now
from trailtext.stores.log_lines import STREAMS, LogLines

FORKING = """
import logging, os, time, structlog
from trailtext.logs import configure_logs
configure_logs("fetch")
log = structlog.get_logger()
log.info("before the fork")
if os.fork() == 0:
    configure_logs("fetch")
    log.error("in the child")
    input()
    os._exit(0)
os.wait()
logging.getLogger("a.library").warning("at %s", "exit")
"""


def events(runtime):
    lines = LogLines(runtime.redis, 60).since(now() - timedelta(hours=1))
    return sorted(line["event"] for line in lines)


def test_each_line_is_stored_once_across_a_fork_and_at_exit(runtime, settings):
    env = {"TRAILTEXT_REDIS_URL": settings.secret("redis_url")}
    command = [sys.executable, "-c", FORKING]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE) as process:
        wait_for(lambda: "in the child" in events(runtime), 60, "the child's line")
        process.communicate(b"\n")
    assert events(runtime) == ["at exit", "before the fork", "in the child"]
    assert all(0 < runtime.redis.ttl(stream) <= settings.retention_s for stream in STREAMS)


def test_lines_wait_while_redis_refuses_them_and_any_loss_is_logged(runtime, monkeypatch):
    monkeypatch.setattr(log_shipping, "MOST_WAITING", 3)
    shipper = Shipper(runtime.settings)
    runtime.redis.config_set("min-replicas-to-write", 1)
    try:
        shipper.add({"level": "error", "event": "line 0"})
        assert not shipper.flush()
        for number in range(1, 6):
            shipper.add({"level": "error", "event": f"line {number}"})
    finally:
        runtime.redis.config_set("min-replicas-to-write", 0)
    assert shipper.flush()
    dropped = "2 log lines were dropped while Redis was away"
    assert events(runtime) == [dropped, "line 0", "line 3", "line 4", "line 5"]


def test_a_batch_whose_reply_was_lost_is_stored_once(runtime, monkeypatch):
    store, send = LogLines(runtime.redis, 60), runtime.redis.evalsha

    def unanswered(*arguments):
        send(*arguments)
        raise redis.TimeoutError

    with monkeypatch.context() as patch, pytest.raises(redis.TimeoutError):
        patch.setattr(runtime.redis, "evalsha", unanswered)
        store.add([{"event": "once"}])
    store.add([{"event": "once"}])
    store.add([{"event": "next"}])
    assert events(runtime) == ["next", "once"]


def test_lines_past_retention_go_with_the_next_write(runtime):
    runtime.redis.xadd(STREAMS[0], {"line": "{}"}, id=f"{int(now().timestamp() - 61) * 1000}-0")
    LogLines(runtime.redis, 60).add([{"event": "new"}])
    assert events(runtime) == ["new"]


@pytest.mark.parametrize(
    "private",
    [
        "https://host.example/csv/KEY",
        "/m/AbCdEfGhIjKlMnOp.jpg",
        "+12065550100",
        "(206) 555-0100",
        "47.59623",
        "'fires near my house'",
    ],
)
def test_nothing_private_is_stored(private):
    line = stored_form({"event": f"HTTP 503 for {private} today", "body": private})
    assert line == {"event": "HTTP 503 for ... today"}
