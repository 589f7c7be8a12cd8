"""Records in Redis, with a sorted index for each field that they are listed by."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Generic, NamedTuple, TypeVar, cast

from pydantic import ConfigDict, Field
from redis import Redis
from redis.client import Pipeline

from trailtext.errors import BadInput, Misconfigured, NotFound
from trailtext.records.base import FORMAT_VERSION, Record, Value
from trailtext.stores.commands import RUN_ALL, Command, execute, packed

R = TypeVar("R", bound=Record)
T = TypeVar("T")

WRITE_ROW = """
local function write_row(key, member, text, score, indexes)
  local old = redis.call('HGET', key, 'indexes') or ''
  local listed = tonumber(redis.call('ZSCORE', string.match(indexes, '[^\\n]+'), member) or '')
  local kept = {}
  if listed == tonumber(score) then
    for index in string.gmatch(old, '[^\\n]+') do kept[index] = true end
  end
  local wanted = {}
  for index in string.gmatch(indexes, '[^\\n]+') do
    wanted[index] = true
    if not kept[index] then redis.call('ZADD', index, score, member) end
  end
  for index in string.gmatch(old, '[^\\n]+') do
    if not wanted[index] then redis.call('ZREM', index, member) end
  end
  redis.call('HSET', key, 'json', text, 'indexes', indexes)
end
"""
"""Lua that stores a `StoredRow`: a hash of the record's JSON and of the indexes that hold it."""

# Gives 1, or else the JSON that stands in the way. ARGV: the expected JSON, which is empty for no
# record and * for any; the commands that go with the write; then the row.
_WRITE = f"""{WRITE_ROW}{RUN_ALL}
if ARGV[1] ~= '*' then
  local found = redis.call('HGET', ARGV[3], 'json') or ''
  if found ~= ARGV[1] then return found end
end
write_row(unpack(ARGV, 3))
run_all(ARGV[2])
return 1
"""
DELETE_ROW = """
local function delete_row(key, member)
  for index in string.gmatch(redis.call('HGET', key, 'indexes') or '', '[^\\n]+') do
    redis.call('ZREM', index, member)
  end
  redis.call('DEL', key)
end
"""
_DELETE = f"{DELETE_ROW} delete_row(KEYS[1], ARGV[1])"
_BATCH = 200


class Page(Value, Generic[T]):
    # Looking for the source of each `Page[...]` would add seconds to the API's start.
    model_config = ConfigDict(use_attribute_docstrings=False)

    items: list[T]
    next_cursor: str | None = Field(None, description="The next page's `cursor`. None on the last.")


class StoredRow(NamedTuple):
    """A record as it stood at one instant, ready to be stored."""

    key: str
    member: str
    text: str
    score: str
    indexes: str


def setting(**values: object) -> Callable[[Record], None]:
    """The change that sets these fields."""

    def change(record: Record) -> None:
        for field, value in values.items():
            setattr(record, field, value)

    return change


def stored_json(record: Record, *without: str) -> str:
    """A field that has its default is left out, so changing a default needs a new format."""
    fields = record.model_dump_json(exclude_defaults=True, exclude={"format_version", *without})
    return f'{{"formatVersion":{record.format_version},{fields[1:]}'


class Table(Generic[R]):
    """`then` holds commands that run atomically with a write, and only if it is made."""

    def __init__(self, redis: Redis, name: str, model: type[R], *indexed: str) -> None:
        self.name = name
        self.model = model
        self._redis = redis
        self._indexed = ("scope", *indexed)
        self._store, self._delete = map(redis.register_script, (_WRITE, _DELETE))

    def get(self, key: str) -> R | None:
        text = self._text(key)
        return self.parse(text) if text else None

    def require(self, key: str) -> R:
        record = self.get(key)
        if record is None:
            raise NotFound(f"There is no such {self.name}.")
        return record

    def many(self, keys: Sequence[str]) -> list[R]:
        """The records that exist, in the order asked for."""
        records: list[R] = []
        for start in range(0, len(keys), _BATCH):
            reads = [self.reading(key) for key in keys[start : start + _BATCH]]
            records += self.parsed(execute(self._redis, reads))
        return records

    def reading(self, key: str) -> Command:
        return ("HGET", self._row(key), "json")

    def reading_members(self, set_key: str, prefix: str) -> Command:
        """Reads the records whose keys are the prefix and a member of a Redis set, in no order."""
        return ("SORT", set_key, "BY", "nosort", "GET", f"{self._row(prefix)}*->json")

    def parsed(self, replies: Iterable[str | None]) -> list[R]:
        return [self.parse(text) for text in replies if text]

    def create(self, record: R, then: Sequence[Command] = ()) -> bool:
        """Write a record unless its key is taken. True if it was written."""
        return self._write(self.row(record), "", then) is None

    def put(self, record: R) -> None:
        self._write(self.row(record), "*", ())

    def update(
        self,
        key: str,
        change: Callable[[R], bool | None],
        *,
        seen: R | None = None,
        then: Callable[[R], Sequence[Command]] = lambda _: (),
    ) -> R | None:
        """Change a record in place, atomically. `change` may run more than once.

        None if the record is gone, or if `change` declined by returning False. `seen` is the
        record as the caller last read it, which saves a read if it has not changed since.
        """
        text, is_guess = (self.text_of(seen), True) if seen else (self._text(key), False)
        while text:
            record = self.parse(text)
            if change(record) is False:
                text = self._text(key) if is_guess else None
            elif (text := self._write(self.row(record), text, then(record))) is None:
                return record
            is_guess = False
        return None

    def replace(
        self, old: StoredRow, new: StoredRow, may: Callable[[R], bool], then: Sequence[Command] = ()
    ) -> bool:
        """Write over `old`, or over whatever has taken its place if `may` allows that."""
        found = self._write(new, old.text, then)
        while found and may(self.parse(found)):
            found = self._write(new, found, then)
        return found is None

    def set(self, key: str, **values: object) -> R | None:
        """Set some fields of a record, if it still exists."""
        return self.update(key, setting(**values))

    def delete(self, *keys: str) -> None:
        pipeline = self._redis.pipeline(transaction=False)
        for key in keys:
            self._delete([self._row(key)], [key], client=pipeline)
        pipeline.execute()

    def keys(self, before: datetime | None = None, **match: str) -> list[str]:
        """Oldest first, from the index of at most one field."""
        latest = before.timestamp() if before else "+inf"
        return cast(list[str], self._redis.zrangebyscore(self._index(**match), "-inf", latest))

    def count(self, **match: str) -> int:
        return self._redis.zcard(self._index(**match))

    def scan(self, **match: str) -> Iterator[R]:
        """Every record, oldest first, from the index of at most one field."""
        keys = self.keys(None, **match)
        for start in range(0, len(keys), _BATCH):
            yield from self.many(keys[start : start + _BATCH])

    def reading_all(self) -> Command:
        """Reads every record, in no order."""
        return ("SORT", self._index(), "BY", "nosort", "GET", self._row("*->json"))

    def dump(self, transaction: Pipeline) -> None:
        """Queue one command that gives every record's JSON, for `parse`."""
        transaction.sort(self._index(), by="nosort", get=[self._row("*->json")])

    def watch(self, transaction: Pipeline) -> None:
        """Have a transaction fail if any record is written before it runs."""
        transaction.watch(self._index())  # type: ignore[no-untyped-call]

    def page(
        self,
        limit: int = 50,
        cursor: str | None = None,
        keep: Callable[[R], bool] = lambda _: True,
        /,
        **filters: str | None,
    ) -> Page[R]:
        """Newest first. The first filter given picks the index, so put the narrowest first."""
        match = {field: value for field, value in filters.items() if value is not None}
        found: list[R] = []
        for record in self._newest(self._index(**dict(list(match.items())[:1])), cursor):
            fits = all(str(getattr(record, field)) == value for field, value in match.items())
            if fits and keep(record):
                if len(found) == limit:
                    last = found[-1]
                    return Page(items=found, next_cursor=f"{last.sorted_at.timestamp()}~{last.key}")
                found.append(record)
        return Page(items=found)

    def _newest(self, index: str, cursor: str | None) -> Iterator[R]:
        score, _, key = (cursor or "inf~").partition("~")
        try:
            after = (float(score), key)
        except ValueError:
            after = None
        if after is None or not after[0] >= 0:
            raise BadInput("The cursor is not one that a page gave.")
        skip = 0
        while rows := cast(
            list[tuple[str, float]],
            self._redis.zrevrangebyscore(index, after[0], "-inf", skip, _BATCH, withscores=True),
        ):
            yield from self.many([key for key, score in rows if (score, key) < after])
            skip += len(rows)

    def holdings(self, scope: str) -> tuple[str, str]:
        """For scripts: the index of a scope's records, and the prefix of their rows' keys."""
        return self._index(scope=scope), self._row("")

    def row(self, record: R) -> StoredRow:
        values = {field: getattr(record, field) for field in self._indexed}
        indexes = [self._index(**{f: str(v)}) for f, v in values.items() if v is not None]
        return StoredRow(
            key=self._row(record.key),
            member=record.key,
            text=self.text_of(record),
            score=repr(record.sorted_at.timestamp()),
            indexes="\n".join([self._index(), *indexes]),
        )

    def _write(self, row: StoredRow, expected: str, then: Sequence[Command]) -> str | None:
        """None once it is written. Otherwise what was found instead, which may be nothing."""
        found = self._store(args=[expected, packed(then), *row])
        return found if isinstance(found, str) else None

    def _text(self, key: str) -> str | None:
        return cast(str | None, self._redis.hget(self._row(key), "json"))

    def text_of(self, record: R) -> str:
        return stored_json(record)

    def parse(self, text: str) -> R:
        record = self.model.model_validate_json(text)
        if record.format_version > FORMAT_VERSION:
            raise Misconfigured(f"A {self.name} was stored by a newer Trailtext. Upgrade this one.")
        return record

    def _row(self, key: str) -> str:
        return f"{self.name}:{key}"

    def _index(self, **match: str) -> str:
        if len(match) > 1 or not match.keys() <= set(self._indexed):
            raise ValueError(f"The {self.name} table has no index of {sorted(match)}.")
        name = f"index:{self.name}" + "".join(f":{f}={v}" for f, v in match.items())
        # A row lists its indexes one to a line.
        return name.replace("\n", "\\n")
