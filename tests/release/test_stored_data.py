"""A data directory and a backup that release d8e5c6a wrote open whole. `record.py` made them."""

import json
import tarfile
import zipfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
import redis

from tests.release import interface
from tests.standins.anthropic import Anthropic
from tests.standins.arcgis import perimeter, serve_fires
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.twilio import Twilio
from tests.standins.waiting import wait_for
from trailtext.jobs.broker import QUEUES
from trailtext.records.base import now
from trailtext.runtime import Runtime
from trailtext.stores.tables import Tables
from trailtext_cli.backup.restoring import restore
from trailtext_cli.stack.ports import free_ports
from trailtext_cli.stack.servers import RedisServer
from trailtext_cli.stack.supervisor import Supervisor

pytestmark = pytest.mark.xdist_group("release")

RELEASE = Path(__file__).parent / "d8e5c6a"
HIKER, WATCHER, QUITTER, WAITING = (f"+1202555011{n}" for n in range(4))
ALDER = perimeter("Alder", -121.3, 47.5)


def values(tree):
    """Every string and number in some JSON, wherever a migration may have moved it."""
    if isinstance(tree, dict | list):
        inner = tree.values() if isinstance(tree, dict) else tree
        return {value for branch in inner for value in values(branch)}
    return set() if tree is None else {tree}


def dropped(table, text):
    return values(json.loads(text)) - values(table.parse(text).model_dump(mode="json"))


def switch_off_for_three_days(tables):
    """Has the data be the same age whenever the test runs, with its watch still running."""
    then = now() - timedelta(days=3)
    (waiting,) = tables.turns.scan(state="running")
    tables.turns.set(waiting.id, created_at=then, started_at=then)
    tables.conversations.set(waiting.scope, position=None)
    for job in tables.jobs.scan(state="queued"):
        # Its patience for a new snapshot must outlast the stack's start, however slow that is.
        tables.jobs.set(job.id, created_at=now() + timedelta(minutes=3))
    for watch in tables.watches.scan():
        tables.watches.set(watch.key, ends_at=now() + timedelta(days=1))
    for conversation in tables.conversations.scan():
        history = [each.model_copy(update={"at": now()}) for each in conversation.history]
        tables.conversations.set(conversation.id, active_at=now(), place_at=now(), history=history)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """The data directory, and the values that its records lose when they are read."""
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(RELEASE / "data.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    server = RedisServer(folder / "data" / "redis", *free_ports(1), "made-up")
    supervisor = Supervisor(folder)
    try:
        supervisor.start(server.program())
        supervisor.wait_until(server.ready, "Redis", 60)
        with redis.Redis.from_url(server.url, decode_responses=True) as client:
            tables = Tables(client)
            losses = {
                (table.name, key): dropped(table, client.execute_command(*table.reading(key)))
                for table in tables
                for key in table.keys(None)
            }
            queued = tables.jobs.keys(None, state="queued")
            switch_off_for_three_days(tables)
    finally:
        supervisor.close(grace_s=10)
    return folder / "data", losses, queued


@pytest.fixture(scope="module")
def upgraded(opened):
    options = {"concurrency": dict.fromkeys(QUEUES, 2), "flower": False}
    with Mirror() as mirror, Anthropic() as anthropic, Twilio() as twilio:
        settings = {"retention_days": 36500}
        stack = Service(opened[0], mirror, anthropic, twilio, settings=settings, **options)
        serve_fires(mirror, [ALDER])
        with stack:
            yield stack


def test_no_record_loses_a_value(opened):
    _, losses, _ = opened
    assert {name for name, _ in losses} >= {"conversation", "map", "watch", "closure", "trail"}
    assert {record: lost for record, lost in losses.items() if lost} == {}


def test_the_waiting_text_is_answered_once_and_told_of_the_delay(upgraded, opened):
    (reply,) = (sent.body for sent in upgraded.twilio.wait_for(WAITING) if sent.body)
    assert "Alder" in reply and "3 days" in reply
    states = [upgraded.admin.get(f"/admin/jobs/{key}").json()["state"] for key in opened[2]]
    assert set(states) == {"done"}


def test_the_old_map_is_served_and_can_be_zoomed(upgraded):
    with closing(Runtime.open(upgraded.settings)) as runtime:
        scope = runtime.senders.scope(HIKER)
        (old,) = runtime.tables.maps.scan(scope=scope)
        assert len(upgraded.admin.get(f"/m/{old.id}.jpg").content) == old.drawn.size_bytes
        answer = upgraded.ask(HIKER, "zoom in")
        assert answer["replies"][-1]["mapUrl"], answer
        _, zoomed = runtime.tables.maps.scan(scope=scope)
    assert zoomed.drawn.zoom > old.drawn.zoom


def test_tools_give_the_same_keys_and_find_the_old_trail_and_closure(upgraded):
    promised = json.loads((RELEASE / "interface.json").read_text())["results"]
    assert sorted(set(promised) - set(interface.results(upgraded))) == []
    closures = upgraded.tool("retrieve_closure_layer", "own", location="PCT mile 890-930")
    assert closures["featureCount"] == 1


def test_the_opt_out_holds_and_the_watch_alerts(upgraded):
    twilio = upgraded.twilio
    assert upgraded.ask(QUITTER, f"fires near {interface.PLACE}")["replies"] == []
    upgraded.serve_fires([ALDER, perimeter("Birch", -121.45, 47.4)])
    wait_for(lambda: any("Birch" in sent.body for sent in twilio.sent(WATCHER)), 30, "the alert")


def test_the_backup_restores_whole(runtime):
    manifest = restore(runtime, RELEASE / "backup.zip")
    tables = {table.name: table for table in runtime.tables}
    assert {name: tables[name].count() for name in manifest.counts} == manifest.counts
    with zipfile.ZipFile(RELEASE / "backup.zip") as archive:
        for name in manifest.counts:
            for line in archive.read(f"records/{name}.jsonl").splitlines():
                assert dropped(tables[name], line) == set()
    assert runtime.senders.standing(runtime.senders.scope(QUITTER)) == "opted_out"
    for drawn in (each.drawn for each in runtime.tables.maps.scan()):
        assert len(runtime.blobs.get(drawn.blob)) == drawn.size_bytes
