"""Backups between two databases and buckets of the real stores."""

import json
import stat
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest
from pydantic import SecretStr

from trailtext.erasure import erase
from trailtext.errors import BadInput, Conflict, StoreDown
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.layer import Layer
from trailtext.records.map import Drawn, Map, MapRequest
from trailtext.records.message import Message
from trailtext.records.turn import Turn
from trailtext.runtime import Runtime
from trailtext_cli.backup.restoring import restore
from trailtext_cli.backup.taking import take, take_and_rotate

HIKER, OTHER = "+12025550101", "+12025550102"


def reopened(runtime, **changes):
    return closing(Runtime.open(runtime.settings.model_copy(update=changes)))


@pytest.fixture
def empty(runtime):
    url = runtime.settings.secret("redis_url").removesuffix("0") + "1"
    bucket = f"{runtime.settings.s3_bucket}-new"
    with reopened(
        runtime, redis_url=SecretStr(url), s3_bucket=bucket, secret_key=SecretStr("a new key")
    ) as other:
        yield other


def converse(runtime, address):
    scope, tables = runtime.senders.scope(address), runtime.tables
    layer = Layer(
        id="wildfires-4",
        scope=scope,
        source="wildfires",
        order=4,
        role="hazard",
        title={"en": "Fires", "es": "Incendios"},
        task_id="job",
        status="queued",
        blob=f"scopes/{scope}/layer",
    )
    center = {"lat": 47, "lon": -121}
    drawn = Drawn(blob=f"scopes/{scope}/map", size_bytes=1, center=center, zoom=9, bbox=(0,) * 4)
    for key in (layer.blob, drawn.blob):
        runtime.blobs.put(key, key.encode())
    tables.layers.put(layer)
    runtime.stacks.push(layer)
    request = MapRequest(layer_ids=[layer.id])
    tables.maps.put(Map(id=f"of-{scope}", scope=scope, request=request, drawn=drawn, task_id="job"))
    tables.conversations.put(Conversation(id=scope, scope=scope, last_map_id=f"of-{scope}"))
    tables.turns.put(Turn(id=f"in-{scope}", scope=scope, text="fires?\n\u2028", address=address))
    return scope


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def archive(runtime, path):
    converse(runtime, HIKER)
    take(runtime, path)
    return path


def rewrite(path, change):
    with zipfile.ZipFile(path) as source:
        entries = {name: source.read(name) for name in source.namelist()}
    change(entries)
    with zipfile.ZipFile(path, "w") as out:
        for name, data in entries.items():
            out.writestr(name, data)


def is_untouched(runtime):
    return runtime.redis.dbsize() == 0 and not runtime.blobs.listing()


def test_a_restored_stack_has_the_same_records_objects_and_senders(runtime, empty, path):
    scope = converse(runtime, HIKER)
    runtime.senders.mark(runtime.senders.scope(OTHER), "opted_out")
    take(runtime, path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    restore(empty, path)
    for name in ("conversations", "layers", "maps"):
        old, new = (list(getattr(r.tables, name).scan(scope=scope)) for r in (runtime, empty))
        assert old == new != []
    assert empty.blobs.get(f"scopes/{scope}/map") == f"scopes/{scope}/map".encode()
    assert [layer.id for layer in empty.stacks.layers(scope)] == ["wildfires-4"]
    assert empty.stacks.number(scope, "next") == 5
    assert empty.senders.standing(empty.senders.scope(OTHER)) == "opted_out"


def test_the_adopted_key_is_masked_and_passes_to_the_next_backup(runtime, empty, archive):
    restore(empty, archive)
    (slot,) = empty.redis.keys("hashkey:*")
    key = runtime.settings.secret("secret_key").encode()
    assert key not in bytes.fromhex(empty.redis.get(slot))
    assert take(empty, archive).manifest.hash_key == key.hex()
    with reopened(empty, secret_key=runtime.settings.secret_key) as with_old_key:
        assert with_old_key.senders.scope(HIKER) == empty.senders.scope(HIKER)


def test_unfinished_work_is_not_resumed(runtime, empty, path):
    scope = converse(runtime, HIKER)
    common = {"scope": scope, "address": HIKER, "expires_at": now() + timedelta(hours=1)}
    for state in ("pending", "sending", "delivered"):
        runtime.tables.messages.put(Message(id=state, state=state, **common))
    runtime.tables.layers.set(f"{scope}/wildfires-4", status="fetching", blob=None)
    runtime.jobs.submit("send", scope=scope)
    take(runtime, path)
    restore(empty, path)
    tables = empty.tables
    assert [m.state for m in tables.messages.scan()] == ["cancelled", "cancelled", "delivered"]
    assert [turn.state for turn in tables.turns.scan()] == ["silent"]
    assert [job.state for job in tables.jobs.scan()] == ["failed"]
    assert [layer.status for layer in tables.layers.scan()] == ["unavailable"]


def test_someone_erased_during_the_backup_is_left_out_whole(runtime, empty, path, monkeypatch):
    kept, erased = converse(runtime, HIKER), converse(runtime, OTHER)
    get = runtime.blobs.get
    monkeypatch.setattr(runtime.blobs, "get", lambda key: erase(runtime, erased) or get(key))
    assert take(runtime, path).left_out == 0
    restore(empty, path)
    assert {record.scope for table in empty.tables for record in table.scan()} == {kept}


def test_a_map_whose_picture_is_lost_is_left_out_and_counted(runtime, empty, path):
    scope = converse(runtime, HIKER)
    runtime.blobs.delete([f"scopes/{scope}/map"])
    assert take(runtime, path).left_out == 1
    restore(empty, path)
    assert empty.tables.conversations.require(scope).last_map_id is None


def test_a_failed_backup_leaves_the_last_one_in_place(runtime, archive):
    before = archive.read_bytes()
    with reopened(runtime, s3_secret_key=SecretStr("wrong")) as locked, pytest.raises(StoreDown):
        take(locked, archive)
    assert archive.read_bytes() == before
    assert list(archive.parent.glob(".backup*")) == []


def test_no_damage_to_any_byte_restores_something_else(runtime, empty, archive):
    whole, refused = archive.read_bytes(), 0
    for place in range(0, len(whole), 41):
        archive.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        try:
            restore(empty, archive)
        except BadInput:
            refused += 1
            assert is_untouched(empty)
        else:  # a byte that means nothing, such as a file's date
            assert list(empty.tables.maps.scan()) == list(runtime.tables.maps.scan())
            keys = empty.blobs.listing()
            assert [empty.blobs.get(key).decode() for key in keys] == list(runtime.blobs.listing())
            empty.blobs.delete(keys)
            empty.redis.flushdb()
    assert refused


@pytest.mark.parametrize(
    "change",
    [
        lambda entries: entries.pop(next(name for name in entries if name.endswith("/map"))),
        lambda entries: entries.update({"records/turn.jsonl": b""}),
        lambda entries: entries.update({"records/map.jsonl": b"{}\n"}),
        dict.clear,
    ],
)
def test_an_archive_that_lacks_a_part_changes_nothing(empty, archive, change):
    rewrite(archive, change)
    with pytest.raises(BadInput, match="damaged"):
        restore(empty, archive)
    assert is_untouched(empty)


def test_a_newer_archive_asks_for_an_upgrade(empty, archive):
    newer = json.dumps({"formatVersion": 2, "recordVersion": 1})
    rewrite(archive, lambda entries: entries.update({"manifest.json": newer}))
    with pytest.raises(BadInput, match="Upgrade"):
        restore(empty, archive)


def test_a_stack_that_is_in_use_or_in_the_other_mode_is_refused(empty, archive):
    with reopened(empty, sample=True) as sample, pytest.raises(Conflict, match="live data"):
        restore(sample, archive)
    empty.senders.mark(empty.senders.scope(OTHER), "blocked")
    with pytest.raises(Conflict, match="opt-outs or blocks"):
        restore(empty, archive)
    empty.tables.conversations.put(Conversation(id="someone"))
    with pytest.raises(Conflict, match="holds conversations"):
        restore(empty, archive)
    assert (empty.tables.turns.count(), empty.blobs.listing()) == (0, {})


def test_a_text_that_arrives_during_a_restore_undoes_it(empty, archive, monkeypatch):
    put, before = empty.blobs.put, empty.senders.scope(HIKER)
    arrive = lambda: empty.tables.conversations.put(Conversation(id="someone"))  # noqa: E731
    monkeypatch.setattr(empty.blobs, "put", lambda *given: arrive() or put(*given))
    with pytest.raises(Conflict, match="A text arrived"):
        restore(empty, archive)
    assert (empty.tables.turns.count(), empty.blobs.listing()) == (0, {})
    assert empty.senders.scope(HIKER) == before


def test_rotation_keeps_the_newest_and_deletes_nothing_else(runtime, tmp_path):
    folder = tmp_path / "backups"
    folder.mkdir()
    old = [folder / f"trailtext-2026-01-0{day}T030000Z.zip" for day in (1, 2, 3)]
    by_hand = folder / "trailtext-before-upgrade.zip"
    for path in (*old, by_hand):
        path.touch()
    taken = take_and_rotate(runtime, folder, keep=2)
    assert set(folder.iterdir()) == {old[-1], by_hand, taken.path}
    assert zipfile.is_zipfile(taken.path)
