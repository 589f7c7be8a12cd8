"""Restoring a backup into an empty stack, which may be running."""

import itertools
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from redis import WatchError

from trailtext.errors import BadInput, Conflict
from trailtext.records.base import FORMAT_VERSION, Record, now
from trailtext.records.job import Failure, Job
from trailtext.records.layer import Layer
from trailtext.records.message import Message
from trailtext.records.notice import Notice
from trailtext.records.turn import Turn
from trailtext.runtime import Runtime
from trailtext.stores import hashkey
from trailtext.stores.senders import Senders, Standing
from trailtext.stores.stacks import scope_key
from trailtext.stores.table import Table
from trailtext.stores.tables import Tables
from trailtext_cli.backup import archive
from trailtext_cli.backup.archive import Manifest, Versions, object_of

_UNFINISHED = "It was unfinished when the backup was taken."
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)
_BATCH = 200


def restore(runtime: Runtime, path: Path) -> Manifest:
    """Nothing is written until all of the archive has been read and found whole."""
    with path.open("rb") as file:
        try:
            source = zipfile.ZipFile(file)
            manifest = _manifest(source)
            objects = _verify(runtime.tables, source, manifest)
        except _DAMAGE:
            raise BadInput(
                f"{path} is damaged, or is not a Trailtext backup. Nothing was changed."
            ) from None
        _require_room(runtime, manifest)
        # Until the last step the stack holds no conversation, so a broken restore can be repeated.
        for key in objects:
            runtime.blobs.put(key, source.read(archive.object_entry(key)))
        _write_history(runtime, source, manifest)
        try:
            _write_state(runtime, source, manifest)
        except (Conflict, WatchError):
            _take_back(runtime, source, manifest, objects)
            raise Conflict(
                "A text arrived during the restore, so nothing was restored. "
                "Restore into an empty stack before Twilio can reach it."
            ) from None
    for scope, layer_ids in manifest.stacks.items():
        for layer in runtime.stacks.named(scope, layer_ids):
            runtime.stacks.push(layer)
    return manifest


def _manifest(source: zipfile.ZipFile) -> Manifest:
    text = source.read(archive.MANIFEST)
    made = Versions.model_validate_json(text)
    if made.format_version > archive.ARCHIVE_VERSION or made.record_version > FORMAT_VERSION:
        raise BadInput("A newer Trailtext made this backup. Upgrade this one, then restore it.")
    return Manifest.model_validate_json(text)


def _verify(tables: Tables, source: zipfile.ZipFile, manifest: Manifest) -> set[str]:
    """The keys of the objects. Reading an entry to its end checks its checksum."""
    known = {table.name: table for table in tables}
    objects: set[str] = set()
    for name, count in manifest.counts.items():
        if name not in known:
            raise BadInput(f"This Trailtext knows no {name} records. Upgrade it, then restore.")
        keys = [object_of(record) for record in _records(source, manifest, known[name])]
        if len(keys) != count:
            raise ValueError("records are missing")
        objects.update(filter(None, keys))
    for key in objects:
        source.read(archive.object_entry(key))
    return objects


def _require_room(runtime: Runtime, manifest: Manifest) -> None:
    if manifest.sample != runtime.settings.sample:
        kind, other = ("sample", "live") if manifest.sample else ("live", "sample")
        raise Conflict(f"The backup holds {kind} data, which a {other} stack may not use.")
    if count := runtime.tables.conversations.count():
        raise Conflict(
            f"This stack already holds conversations ({count}), so nothing was changed. "
            "Restore into an empty one: add --data-dir NEW."
        )
    is_marked = any(runtime.senders.marked(standing) for standing in get_args(Standing))
    if is_marked and hashkey.read(runtime.redis, runtime.settings).hex() != manifest.hash_key:
        raise Conflict(
            "This stack holds opt-outs or blocks that the backup's key would undo, so nothing was "
            "changed. Restore into an empty one: add --data-dir NEW."
        )


def _records(source: zipfile.ZipFile, manifest: Manifest, table: Table[Any]) -> Iterator[Record]:
    # An older backup lacks the tables that came later.
    if table.name in manifest.counts:
        with source.open(archive.records_entry(table.name)) as entry:
            for line in entry:
                yield _at_rest(table.parse(line.decode()))


def _at_rest(record: Record) -> Record:
    """The old stack went on to finish its work, or it is too late to. None of it is resumed."""
    match record:
        case Turn() if not record.ended:
            record.state, record.owner, record.note = "silent", None, _UNFINISHED
        case Message(state="pending", purpose="alert"):
            # A watch rebuilds a failed alert from the data of the moment, so no warning is lost.
            record.state, record.note = "failed", _UNFINISHED
        case Message(state="pending" | "sending"):
            record.state, record.note = "cancelled", _UNFINISHED
        case Job() if not record.ended:
            record.state, record.finished_at, record.waiting_for = "failed", now(), None
            record.failure = Failure(status="unavailable", note=_UNFINISHED)
        case Layer(status="fetching"):
            record.status, record.note = "unavailable", _UNFINISHED
        case Notice():
            record.audience, record.send_by = [], min(record.send_by, now())
    return record


def _write_history(runtime: Runtime, source: zipfile.ZipFile, manifest: Manifest) -> None:
    pipeline = runtime.redis.pipeline(transaction=False)
    for table in archive.history_tables(Tables(pipeline)):
        records = _records(source, manifest, table)
        while batch := list(itertools.islice(records, _BATCH)):
            for record in batch:
                table.put(record)
            pipeline.execute()


def _write_state(runtime: Runtime, source: zipfile.ZipFile, manifest: Manifest) -> None:
    """In one transaction, so that no process meets a watch without its owner, or half a map."""
    with runtime.redis.pipeline() as transaction:
        runtime.tables.conversations.watch(transaction)
        _require_room(runtime, manifest)
        transaction.multi()
        hashkey.adopt(transaction, runtime.settings, bytes.fromhex(manifest.hash_key))
        senders = Senders(transaction, runtime.settings)
        for standing, scopes in manifest.standings.items():
            for scope in scopes:
                senders.mark(scope, standing)
        next_numbers: dict[str, int] = {}
        for table in archive.state_tables(Tables(transaction)):
            for record in _records(source, manifest, table):
                table.put(record)
                if isinstance(record, Layer):
                    number = max(record.order + 1, next_numbers.get(record.scope, 0))
                    next_numbers[record.scope] = number
        for scope, number in next_numbers.items():
            transaction.set(scope_key(scope, "layers"), number)
        transaction.execute()


def _take_back(
    runtime: Runtime, source: zipfile.ZipFile, manifest: Manifest, objects: set[str]
) -> None:
    for table in archive.history_tables(runtime.tables):
        table.delete(*(record.key for record in _records(source, manifest, table)))
    # A second restore of the same archive may be what got there first.
    in_use = {object_of(r) for table in archive.state_tables(runtime.tables) for r in table.scan()}
    runtime.blobs.delete(objects - in_use)
