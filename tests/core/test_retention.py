from datetime import timedelta

import pytest

from trailtext import erasure, orphans, retention
from trailtext.erasure import erase
from trailtext.errors import StoreDown
from trailtext.records.base import now
from trailtext.records.conversation import Conversation, Exchange
from trailtext.records.job import Job
from trailtext.records.layer import Layer
from trailtext.records.map import Drawn, Map, MapRequest
from trailtext.records.turn import Turn
from trailtext.stores.blobs import in_use_key, scope_prefix

OLD = now() - timedelta(days=8)


def converse(runtime, scope, name, at):
    """One text, with a layer and a map of it."""
    tables, blob = runtime.tables, scope_prefix(scope) + name
    shared = {"scope": scope, "created_at": at}
    tables.turns.put(Turn(id=scope + name, text=name, address="+12025550101", **shared))
    layer = {"source": "x", "order": 0, "role": "hazard", "title": {}, "task_id": "t"}
    tables.layers.put(Layer(id=name, blob=f"{blob}.parquet", **layer, **shared))
    drawn = Drawn(
        blob=f"{blob}.jpg", size_bytes=1, center={"lat": 0, "lon": 0}, zoom=9, bbox=(0, 0, 1, 1)
    )
    request = MapRequest(layer_ids=[name])
    tables.maps.put(Map(id=scope + name, request=request, drawn=drawn, task_id="t", **shared))
    for suffix in (".parquet", ".jpg"):
        runtime.blobs.put(blob + suffix, b"data")
    runtime.stacks.number(scope, name)
    conversation = tables.conversations.get(scope) or Conversation(id=scope, scope=scope)
    conversation.history.append(Exchange(text=name, reply="", at=at))
    conversation.active_at, conversation.last_map_id = at, scope + name
    tables.conversations.put(conversation)


def traces(runtime, scope):
    return [key for key in (*runtime.redis.keys(), *runtime.blobs.listing()) if scope in key]


def test_an_idle_conversation_goes_whole_and_an_active_one_stays(runtime):
    converse(runtime, "idle", "a", OLD)
    converse(runtime, "busy", "a", now())
    kept = sorted(traces(runtime, "busy"))
    retention.sweep(runtime)
    assert traces(runtime, "idle") == []
    assert sorted(traces(runtime, "busy")) == kept


def test_a_long_conversation_loses_its_past_but_keeps_its_last_maps_layers(runtime):
    converse(runtime, "long", "first", OLD)
    converse(runtime, "long", "last", OLD)
    runtime.tables.conversations.set("long", active_at=now())
    retention.sweep(runtime)
    assert runtime.tables.turns.count() == 0
    assert runtime.tables.conversations.require("long").history == []
    assert runtime.tables.layers.keys(None) == ["long/last"]
    assert sorted(runtime.blobs.listing()) == ["scopes/long/last.jpg", "scopes/long/last.parquet"]


def test_objects_that_could_not_be_erased_go_in_the_next_sweep(runtime, monkeypatch):
    def down(prefix):
        raise StoreDown

    converse(runtime, "hiker", "a", now())
    with monkeypatch.context() as outage:
        outage.setattr(runtime.blobs, "listing", down)
        erase(runtime, "hiker")
    assert len(traces(runtime, "hiker")) == 2
    retention.sweep(runtime)
    assert traces(runtime, "hiker") == []


def test_a_text_that_is_still_queued_saves_an_idle_conversation(runtime):
    converse(runtime, "idle", "a", OLD)
    runtime.tables.turns.put(Turn(id="new", scope="idle", text="?", address="+12025550101"))
    retention.sweep(runtime)
    assert runtime.tables.turns.keys() == ["new"]
    assert runtime.tables.conversations.keys() == ["idle"]


@pytest.mark.parametrize("has_returned", [False, True])
def test_what_work_under_way_writes_after_an_erasure_goes_too(runtime, monkeypatch, has_returned):
    converse(runtime, "hiker", "a", now())
    erase(runtime, "hiker")
    converse(runtime, "hiker", "late", now())
    if not has_returned:
        runtime.tables.turns.delete("hikerlate")
    before = sorted(traces(runtime, "hiker"))
    monkeypatch.setattr(erasure, "_SETTLE_S", 0)
    retention.sweep(runtime)
    assert sorted(traces(runtime, "hiker")) == (before if has_returned else [])
    assert runtime.redis.keys("erasure:*") == []


def test_an_erasure_with_nothing_under_way_keeps_no_note_of_the_sender(runtime):
    converse(runtime, "hiker", "a", now())
    runtime.tables.turns.set("hikera", state="answered")
    erase(runtime, "hiker")
    assert runtime.redis.keys() == ["aof:rewrite-wanted"]


def test_objects_that_no_record_names_go_once_they_are_old_enough(runtime, monkeypatch):
    converse(runtime, "busy", "a", now())
    runtime.redis.set(in_use_key("shared/new"), 1)
    kept = {*runtime.blobs.listing(), "fire-history/a.parquet", "shared/new"}
    lost = {
        "scopes/busy/maps/lost.jpg",
        "scopes/gone/layers/a",
        "snapshots/dropped-feed/a",
        "shared/old",
    }
    for key in (*lost, *kept):
        runtime.blobs.put(key, b"data")
    assert orphans.sweep_if_due(runtime) == 0
    monkeypatch.setattr(orphans, "now", lambda: now() + timedelta(hours=2))
    runtime.redis.delete("orphans:swept")
    assert orphans.sweep_if_due(runtime) == len(lost)
    assert set(runtime.blobs.listing()) == kept


def test_a_turns_finished_jobs_go_after_some_hours_and_its_failed_ones_stay(runtime):
    jobs, then = runtime.tables.jobs, now() - retention.JOB_LIFE - timedelta(minutes=1)
    shared = {"scope": "busy", "kind": "query", "queue": "fetch", "sent_at": then}
    for state in ("done", "failed", "queued"):
        jobs.put(Job(id=state, state=state, created_at=then, **shared))
    jobs.put(Job(id="recent", state="done", **shared))
    retention.sweep(runtime)
    assert set(jobs.keys()) == {"failed", "queued", "recent"}


def test_rows_that_senders_share_outlive_one_senders_layer(runtime):
    converse(runtime, "busy", "a", OLD)
    converse(runtime, "busy", "b", now())
    runtime.blobs.put("shared/trail", b"data")
    runtime.tables.layers.set("busy/a", blob="shared/trail")
    retention.sweep(runtime)
    assert runtime.tables.layers.get("busy/a") is None
    assert runtime.blobs.get("shared/trail") == b"data"
