"""Forgetting what is older than `TRAILTEXT_RETENTION_DAYS`."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from trailtext import erasure
from trailtext.records.base import SYSTEM_SCOPE, now
from trailtext.records.conversation import Conversation
from trailtext.records.layer import layer_key
from trailtext.runtime import Runtime
from trailtext.stores.aof import wanting_rewrite
from trailtext.stores.blobs import SHARED_PREFIX
from trailtext.stores.commands import execute

JOB_LIFE = timedelta(hours=6)
"""Of timed jobs, which are many and alike, and of those that did a turn's work."""
_WORK_OF_TURNS = ("retrieve", "query", "render", "send")
_CACHES = ("uploads/", "trails/osm/relations/", "trails/osm/search/")


def sweep(runtime: Runtime) -> None:
    tables = runtime.tables
    cutoff = now() - timedelta(seconds=runtime.settings.retention_s)
    erasure.finish(runtime)
    watching = {watch.scope for watch in tables.watches.scan(state="active")}
    idle = tables.conversations.keys(cutoff)
    erasure.erase_idle(runtime, [scope for scope in idle if scope not in watching], cutoff)
    for scope in watching.intersection(idle):
        # A watch needs its owner's number, device and language, and nothing that they asked.
        tables.conversations.set(scope, place=None, place_at=None, last_map_id=None)
    old_watches = tables.watches.many(tables.watches.keys(cutoff))
    tables.watches.delete(*(watch.key for watch in old_watches if watch.state != "active"))

    # Every conversation that has grown an old exchange has an old turn.
    old_turns = tables.turns.many(tables.turns.keys(cutoff))
    for scope in {turn.scope for turn in old_turns}:
        tables.conversations.update(scope, lambda conversation: _trim(conversation, cutoff))
    for table in (tables.turns, tables.messages, tables.jobs, tables.closures, tables.notices):
        table.delete(*table.keys(cutoff))
    drop_spent_jobs(runtime, now() - JOB_LIFE)

    _sweep_files(runtime, cutoff)
    for prefix in _CACHES:
        listing = runtime.blobs.listing(prefix)
        runtime.blobs.delete(key for key, written_at in listing.items() if written_at < cutoff)
    if old_turns:
        execute(runtime.redis, [wanting_rewrite()])


def drop_spent_jobs(runtime: Runtime, before: datetime) -> None:
    """A turn holds each call with its result, so only the jobs that failed are worth keeping."""
    jobs = runtime.tables.jobs
    work = {key for kind in _WORK_OF_TURNS for key in jobs.keys(before, kind=kind)}
    jobs.delete(*work.intersection(jobs.keys(before, state="done")))
    jobs.delete(*jobs.keys(before, scope=SYSTEM_SCOPE))


def _trim(conversation: Conversation, cutoff: datetime) -> None:
    conversation.history = [exchange for exchange in conversation.history if exchange.at > cutoff]
    if conversation.position and conversation.position.at < cutoff:
        conversation.position = None
    if conversation.place_at and conversation.place_at < cutoff:
        conversation.place = conversation.place_at = None


def _sweep_files(runtime: Runtime, cutoff: datetime) -> None:
    """A conversation keeps its last map, and every kept map keeps its layers."""
    tables = runtime.tables
    old_maps = tables.maps.many(tables.maps.keys(cutoff))
    owners = tables.conversations.many(list({old.scope for old in old_maps}))
    last_maps = {conversation.last_map_id for conversation in owners}
    doomed_maps = [old for old in old_maps if old.id not in last_maps]
    _delete_objects(runtime, (blob for old in doomed_maps for blob in old.drawn.blobs))
    tables.maps.delete(*(old.key for old in doomed_maps))

    old_layers = tables.layers.many(tables.layers.keys(cutoff))
    drawn = {
        layer_key(scope, layer_id)
        for scope in {layer.scope for layer in old_layers}
        for kept in tables.maps.scan(scope=scope)
        for layer_id in kept.request.layer_ids
    }
    doomed_layers = [layer for layer in old_layers if layer.key not in drawn]
    _delete_objects(runtime, (layer.blob for layer in doomed_layers))
    tables.layers.delete(*(layer.key for layer in doomed_layers))

    links = [k for k in tables.links.scan() if k.expires_at < now() or k.created_at < cutoff]
    _delete_objects(runtime, (link.blob for link in links))
    tables.links.delete(*(link.key for link in links))


def _delete_objects(runtime: Runtime, blobs: Iterable[str | None]) -> None:
    """Before their records, so that a failure leaves nothing that no record names."""
    # A shared object goes as an orphan, once the last record that names it has gone.
    runtime.blobs.delete(blob for blob in blobs if blob and not blob.startswith(SHARED_PREFIX))
