from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from trailtext.errors import BadInput, Misconfigured
from trailtext.records.base import now
from trailtext.records.turn import Turn
from trailtext.sources.wildfire import Wildfires
from trailtext.stores.commands import execute


def turn(name, scope="a", **fields):
    return Turn(id=name, scope=scope, text="", address="+12025550101", **fields)


@pytest.fixture
def turns(runtime):
    return runtime.tables.turns


def test_create_keeps_the_first_record(turns):
    assert turns.create(turn("1", note="first"))
    assert not turns.create(turn("1", note="second"))
    assert turns.require("1").note == "first"


def test_concurrent_updates_all_count(turns):
    turns.create(turn("1"))

    def count(record):
        record.attempts += 1

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: turns.update("1", count), range(100)))
    assert turns.require("1").attempts == 100


def test_an_update_never_brings_back_a_deleted_record(turns):
    turns.create(turn("1"))
    assert turns.update("1", lambda record: turns.delete("1")) is None
    assert turns.get("1") is None


def test_commands_run_with_a_write_and_never_without_it(turns, runtime):
    counting = [("INCR", "writes")]
    assert turns.create(turn("1"), counting)
    assert not turns.create(turn("1"), counting)
    assert turns.update("1", lambda _: False, then=lambda _: counting) is None
    assert turns.update("2", lambda _: True, then=lambda _: counting) is None
    assert turns.update("1", lambda _: True, then=lambda _: counting)
    assert runtime.redis.get("writes") == "2"


@pytest.mark.parametrize("at_least", [0, 5])
def test_an_update_from_an_outdated_copy_works_on_what_is_stored(turns, at_least):
    def count(record):
        record.attempts += 1
        return record.attempts > at_least

    turns.create(seen := turn("1"))
    turns.set("1", attempts=5, note="newer")
    turns.update("1", count, seen=seen)
    assert (turns.require("1").attempts, turns.require("1").note) == (6, "newer")


def test_an_update_from_a_copy_never_brings_back_a_deleted_record(turns):
    assert turns.update("1", lambda _: True, seen=turn("1")) is None
    assert turns.get("1") is None


@pytest.mark.parametrize(("owner", "note"), [("us", "ours"), ("them", "theirs"), (None, None)])
def test_a_changed_record_is_replaced_only_if_that_is_allowed(turns, owner, note):
    old, new = (turns.row(turn("1", owner="us", note=note)) for note in ("old", "ours"))
    if owner:
        turns.create(turn("1", owner=owner, note="theirs"))
    assert turns.replace(old, new, lambda stored: stored.owner == "us") == (owner == "us")
    assert getattr(turns.get("1"), "note", None) == note


def test_missing_records_do_not_hide_those_after_them(turns, runtime):
    names = [f"t{n}" for n in range(450)]
    for name in names[1::2]:
        turns.create(turn(name))
    runtime.redis.sadd("some", *(name[1:] for name in names))
    assert [record.id for record in turns.many(names)] == names[1::2]
    (replies,) = execute(runtime.redis, [turns.reading_members("some", "t")])
    assert {record.id for record in turns.parsed(replies)} == set(names[1::2])


def test_a_line_break_in_an_indexed_value_leaves_nothing_behind(turns, runtime):
    turns.create(turn("1", scope="a\nb"))
    assert turns.keys(None, scope="a\nb") == ["1"]
    turns.delete("1")
    assert runtime.redis.keys() == []


def test_indexes_follow_changes_and_vanish_with_their_records(turns, runtime):
    turns.create(turn("1"))
    turns.set("1", state="answered")
    assert (turns.count(state="queued"), turns.count(state="answered")) == (0, 1)
    turns.delete("1")
    assert runtime.redis.keys() == []


def test_pages_hold_each_match_once_even_when_times_tie(turns):
    start = now()
    for n in range(450):
        at = start + timedelta(seconds=n // 7)
        turns.put(
            turn(f"{n:03}", "ab"[n % 2], created_at=at, state=["queued", "silent"][n % 3 > 0])
        )
    seen, cursor = [], None
    while True:
        page = turns.page(40, cursor, scope="a", state="silent")
        seen += [record.id for record in page.items]
        if not (cursor := page.next_cursor):
            break
    assert seen == [f"{n:03}" for n in reversed(range(450)) if n % 2 == 0 and n % 3]


@pytest.mark.parametrize("cursor", ["nonsense", "nan~x", "-inf~"])
def test_a_made_up_cursor_is_refused(turns, cursor):
    with pytest.raises(BadInput, match="cursor"):
        turns.page(10, cursor)


def test_a_record_from_a_newer_release_is_refused_rather_than_misread(turns):
    turns.put(turn("1", format_version=99))
    with pytest.raises(Misconfigured, match="newer"):
        turns.get("1")


def test_a_layers_usual_style_is_not_stored_and_any_other_is(runtime):
    layers = runtime.tables.layers
    usual = Wildfires.blank_layer(0, "job")
    own = usual.model_copy(update={"id": "own", "style": Wildfires.style[:1]})
    for layer in (usual, own):
        layers.put(layer)
        assert layers.get(layer.key) == layer
    assert "paint" not in layers.row(usual).text
    assert '"formatVersion":1' in layers.row(usual).text
