"""The archive: a ZIP of `manifest.json`, `records/TABLE.jsonl` and `objects/KEY`."""

from typing import Any

from pydantic import AwareDatetime, Field

from trailtext.records.base import Record, Value
from trailtext.records.map import Map
from trailtext.stores.senders import Standing
from trailtext.stores.table import Table
from trailtext.stores.tables import Tables

ARCHIVE_VERSION = 1
MANIFEST = "manifest.json"


class Versions(Value):
    """The part of a manifest that every version of Trailtext can read."""

    format_version: int
    """Of the archive's layout."""
    record_version: int


class Manifest(Versions):
    taken_at: AwareDatetime
    sample: bool
    hash_key: str = Field(pattern=r"^([0-9a-f]{2})+$", repr=False)
    """The key that the scopes were made with."""
    standings: dict[Standing, list[str]]
    """The scopes that have opted out, and those that are blocked."""
    stacks: dict[str, list[str]]
    """By scope, the layers that were waiting to be drawn."""
    counts: dict[str, int]
    """How many records each table has."""


def records_entry(table: str) -> str:
    return f"records/{table}.jsonl"


def object_entry(key: str) -> str:
    return f"objects/{key}"


def history_tables(tables: Tables) -> list[Table[Any]]:
    """What has happened. These are large, and nothing depends on them."""
    return [tables.turns, tables.messages, tables.jobs]


def state_tables(tables: Tables) -> list[Table[Any]]:
    """What the next answer depends on. Feeds are left out, as every stack reads its own."""
    return [table for table in tables if table not in (*history_tables(tables), tables.feeds)]


def object_of(record: Record) -> str | None:
    """The key of the object that a record stands for, if it has one."""
    return record.drawn.blob if isinstance(record, Map) else getattr(record, "blob", None)
