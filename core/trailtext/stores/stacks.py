"""Each scope's stack: the layers that have been retrieved and not yet drawn."""

from collections.abc import Sequence
from datetime import timedelta

from redis import Redis

from trailtext.records.base import now
from trailtext.records.job import Job, ToolJob
from trailtext.records.layer import Layer, layer_key
from trailtext.stores.commands import Command, execute
from trailtext.stores.table import Table

UNDRAWN_LIFE = timedelta(minutes=30)

# A call that is run again after a crash gets the number it had. KEYS: counter, the call's number.
_NUMBER = """
local number = redis.call('GET', KEYS[2])
if number then return tonumber(number) end
number = redis.call('INCR', KEYS[1]) - 1
redis.call('SET', KEYS[2], number, 'EX', ARGV[1])
return number
"""


def scope_key(scope: str, name: str) -> str:
    """A plain Redis key that belongs to a scope and is erased with it."""
    return f"scope:{scope}:{name}"


class Stacks:
    def __init__(self, redis: Redis, layers: Table[Layer]) -> None:
        self._redis = redis
        self._layers = layers
        self._number = redis.register_script(_NUMBER)

    def number(self, scope: str, job_id: str) -> int:
        """The next layer's place in the order. Numbers never repeat within a scope."""
        keys = [scope_key(scope, "layers"), scope_key(scope, f"layer-of:{job_id}")]
        return int(self._number(keys, [UNDRAWN_LIFE.seconds]))

    def add(self, layer: Layer) -> None:
        """Save a new layer, and push it. One that is already saved is only pushed."""
        if not self._layers.create(layer, then=_pushing(layer)):
            self.push(layer)

    def push(self, layer: Layer) -> None:
        execute(self._redis, _pushing(layer))

    def layers(self, scope: str) -> list[Layer]:
        return self.parsed(*execute(self._redis, [self.reading(scope)]))

    def reading(self, scope: str) -> Command:
        return self._layers.reading_members(scope_key(scope, "stack"), layer_key(scope, ""))

    def parsed(self, reply: list[str | None]) -> list[Layer]:
        """Bottom first."""
        stacked = self._layers.parsed(reply)
        fresh = (layer for layer in stacked if now() - layer.created_at < UNDRAWN_LIFE)
        return sorted(fresh, key=lambda layer: layer.order)

    def named(self, scope: str, layer_ids: Sequence[str]) -> list[Layer]:
        """Those of a scope's layers that exist, drawn or not, in the order asked for."""
        return self._layers.many([layer_key(scope, layer_id) for layer_id in layer_ids])

    def mark_failed(self, job: Job) -> None:
        """Leave a failed retrieve on the stack as a marker, which the map shows as a banner."""
        if job.kind == "retrieve" and job.failure:
            layer_id = job.payload_as(ToolJob).layer_id or ""
            told = job.failure.model_dump(by_alias=False, exclude={"field"})
            self._layers.set(layer_key(job.scope, layer_id), **told)

    def drain(self, scope: str, layer_ids: Sequence[str]) -> None:
        execute(self._redis, draining(scope, layer_ids))


def draining(scope: str, layer_ids: Sequence[str]) -> list[Command]:
    return [("SREM", scope_key(scope, "stack"), *layer_ids)] if layer_ids else []


def _pushing(layer: Layer) -> list[Command]:
    key = scope_key(layer.scope, "stack")
    return [("SADD", key, layer.id), ("EXPIRE", key, UNDRAWN_LIFE.seconds)]
