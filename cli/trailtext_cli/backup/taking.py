"""Taking a backup while the stack runs."""

import contextlib
import os
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, get_args

from trailtext.errors import NotFound
from trailtext.records.base import FORMAT_VERSION, SYSTEM_SCOPE, Record, now
from trailtext.records.conversation import Conversation
from trailtext.records.job import Job
from trailtext.runtime import Runtime
from trailtext.stores import hashkey
from trailtext.stores.senders import Standing
from trailtext_cli.backup import archive
from trailtext_cli.backup.archive import Manifest, object_of

_PASSES = 3
_DATED = "trailtext-????-??-??T??????Z.zip"


@dataclass(frozen=True)
class Taken:
    path: Path
    manifest: Manifest
    left_out: int
    """Records whose object the stack has lost."""


def take(runtime: Runtime, path: Path) -> Taken:
    """Write the archive. A file that is already there is replaced only by a whole one."""
    with _replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as out:
        # An object is written before its record and never changed, so all that one reading of the
        # records names is there, unless it has been deleted since. Then the records are read again.
        copied: set[str | None] = {None}
        for _ in range(_PASSES):
            taken_at, state = now(), _read_state(runtime)
            wanted = {object_of(record) for records in state.values() for record in records}
            copied |= {key for key in wanted - copied if key and _copy_object(runtime, out, key)}
            if wanted <= copied:
                break
        whole = {name: [r for r in rs if object_of(r) in copied] for name, rs in state.items()}
        conversations = [c for c in whole["conversation"] if isinstance(c, Conversation)]
        maps = {kept.id for kept in whole["map"]}
        for conversation in conversations:
            if conversation.last_map_id not in maps:
                conversation.last_map_id = None

        counts = {name: _write(out, name, records) for name, records in whole.items()}
        for table in archive.history_tables(runtime.tables):
            past = (r for r in table.scan() if r.created_at <= taken_at and not _is_routine(r))
            counts[table.name] = _write(out, table.name, past)
        stacks = {c.scope: [la.id for la in runtime.stacks.layers(c.scope)] for c in conversations}
        manifest = Manifest(
            format_version=archive.ARCHIVE_VERSION,
            record_version=FORMAT_VERSION,
            taken_at=taken_at,
            sample=runtime.settings.sample,
            hash_key=hashkey.read(runtime.redis, runtime.settings).hex(),
            standings={s: runtime.senders.marked(s) for s in get_args(Standing)},
            stacks={scope: ids for scope, ids in stacks.items() if ids},
            counts=counts,
        )
        out.writestr(archive.MANIFEST, manifest.model_dump_json())
    return Taken(path, manifest, sum(len(state[name]) - len(whole[name]) for name in state))


def take_and_rotate(runtime: Runtime, folder: Path, keep: int) -> Taken:
    """Old archives are deleted only once the new one is whole. Other files are left alone."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    taken = take(runtime, folder / f"trailtext-{now():%Y-%m-%dT%H%M%S}Z.zip")
    for old in sorted(set(folder.glob(_DATED)) - {taken.path}, reverse=True)[keep - 1 :]:
        old.unlink()
    return taken


def _read_state(runtime: Runtime) -> dict[str, list[Record]]:
    """Every table in one transaction, and so as of one instant."""
    tables, transaction = archive.state_tables(runtime.tables), runtime.redis.pipeline()
    for table in tables:
        table.dump(transaction)
    return {
        table.name: [table.parse(text) for text in texts if text]
        for table, texts in zip(tables, transaction.execute(), strict=True)
    }


def _copy_object(runtime: Runtime, out: zipfile.ZipFile, key: str) -> bool:
    try:
        data = runtime.blobs.get(key)
    except NotFound:
        return False
    # Pictures and Parquet are compressed already.
    out.writestr(archive.object_entry(key), data, zipfile.ZIP_STORED)
    return True


def _write(out: zipfile.ZipFile, table: str, records: Iterable[Record]) -> int:
    count = 0
    with out.open(archive.records_entry(table), "w", force_zip64=True) as entry:
        for record in records:
            entry.write(record.model_dump_json().encode() + b"\n")
            count += 1
    return count


def _is_routine(record: Record) -> bool:
    """Timed jobs belong to the stack that ran them."""
    return isinstance(record, Job) and record.scope == SYSTEM_SCOPE


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that takes its name once it is on disk."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
