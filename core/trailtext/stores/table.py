"""Records in Redis, with a sorted index for each field that they are listed by."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Generic, TypeVar, cast

from redis import Redis
from redis.client import Pipeline

from trailtext.errors import BadInput, Misconfigured, NotFound
from trailtext.records.base import FORMAT_VERSION, Record, Value

R = TypeVar("R", bound=Record)
T = TypeVar("T")

# A row is a hash of the record's JSON and the indexes that hold it, so that one script can keep
# both in step. ARGV: mode, expected JSON, new JSON, member, score, then the indexes.
_WRITE = """
local old = redis.call('HMGET', KEYS[1], 'json', 'indexes')
if ARGV[1] == 'create' and old[1] then return 0 end
if ARGV[1] == 'swap' and old[1] ~= ARGV[2] then return 0 end
local kept = {}
for i = 6, #ARGV do kept[ARGV[i]] = true end
for index in string.gmatch(old[2] or '', '[^\\n]+') do
  if not kept[index] then redis.call('ZREM', index, ARGV[4]) end
end
if ARGV[1] == 'delete' then return redis.call('DEL', KEYS[1]) end
for i = 6, #ARGV do redis.call('ZADD', ARGV[i], ARGV[5], ARGV[4]) end
redis.call('HSET', KEYS[1], 'json', ARGV[3], 'indexes', table.concat(ARGV, '\\n', 6))
return 1
"""
_BATCH = 200


class Page(Value, Generic[T]):
    items: list[T]
    next_cursor: str | None = None
    """Pass as `cursor` for the next page. None on the last."""


class Table(Generic[R]):
    def __init__(self, redis: Redis, name: str, model: type[R], *indexed: str) -> None:
        self.name = name
        self.model = model
        self._redis = redis
        self._indexed = ("scope", *indexed)
        self._script = redis.register_script(_WRITE)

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
        pipeline = self._redis.pipeline(transaction=False)
        for key in keys:
            pipeline.hget(self._row(key), "json")
        return [self.parse(text) for text in pipeline.execute() if text]

    def create(self, record: R) -> bool:
        """Write a record unless its key is taken. True if it was written."""
        return self._write("create", record)

    def put(self, record: R) -> None:
        self._write("put", record)

    def update(self, key: str, change: Callable[[R], bool | None]) -> R | None:
        """Change a record in place, atomically. `change` may run more than once.

        None if the record is gone, or if `change` declined by returning False.
        """
        while text := self._text(key):
            record = self.parse(text)
            if change(record) is False:
                return None
            if self._write("swap", record, expected=text):
                return record
        return None

    def set(self, key: str, **values: object) -> R | None:
        """Set some fields of a record, if it still exists."""

        def assign(record: R) -> None:
            for field, value in values.items():
                setattr(record, field, value)

        return self.update(key, assign)

    def delete(self, *keys: str) -> None:
        pipeline = self._redis.pipeline(transaction=False)
        for key in keys:
            self._script([self._row(key)], ["delete", "", "", key], client=pipeline)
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

    def dump(self, transaction: Pipeline) -> None:
        """Queue one command that gives every record's JSON, for `parse`."""
        transaction.sort(self._index(), by="nosort", get=[self._row("*->json")])

    def watch(self, transaction: Pipeline) -> None:
        """Have a transaction fail if any record is written before it runs."""
        transaction.watch(self._index())  # type: ignore[no-untyped-call]

    def page(self, limit: int = 50, cursor: str | None = None, **filters: str | None) -> Page[R]:
        """Newest first. The first filter given picks the index, so put the narrowest first."""
        match = {field: value for field, value in filters.items() if value is not None}
        found: list[R] = []
        for record in self._newest(self._index(**dict(list(match.items())[:1])), cursor):
            if all(str(getattr(record, field)) == value for field, value in match.items()):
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

    def _write(self, mode: str, record: R, expected: str = "") -> bool:
        values = {field: getattr(record, field) for field in self._indexed}
        indexes = [self._index(**{f: str(v)}) for f, v in values.items() if v is not None]
        arguments = [mode, expected, record.model_dump_json(), record.key]
        arguments += [repr(record.sorted_at.timestamp()), self._index(), *indexes]
        return bool(self._script([self._row(record.key)], arguments))

    def _text(self, key: str) -> str | None:
        return cast(str | None, self._redis.hget(self._row(key), "json"))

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
        return f"index:{self.name}" + "".join(f":{f}={v}" for f, v in match.items())
