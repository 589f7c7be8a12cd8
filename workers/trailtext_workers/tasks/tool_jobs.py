"""The jobs behind tools: run a source and store its layer, or run a query."""

import contextlib
from dataclasses import replace

from trailtext.errors import NotCovered, Pending, TrailtextError, Unavailable
from trailtext.queries.registry import QUERIES
from trailtext.records.job import Job, ToolJob
from trailtext.records.layer import Layer, layer_key
from trailtext.sources.base import Source
from trailtext.sources.registry import sources
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.layers import store
from trailtext_workers.places.resolve import resolve
from trailtext_workers.sources.registry import retriever
from trailtext_workers.tasks.answerers import ANSWERERS


def run_source(context: Context, job: Job) -> None:
    task = job.payload_as(ToolJob)
    source = sources(context.settings)[task.tool].model_validate(task.arguments)
    layer = context.runtime.tables.layers.require(layer_key(job.scope, task.layer_id or ""))
    context = replace(context, hints=task.hints, layer_ids=task.layer_ids)
    try:
        store(context, layer, retriever(source)(source, context))
    except (Unavailable, NotCovered):
        if source.role != "trail":
            _note_place(context, layer, source)
        raise


def run_query(context: Context, job: Job) -> Json:
    task = job.payload_as(ToolJob)
    query = QUERIES[task.tool].model_validate(task.arguments)
    context = replace(context, hints=task.hints, layer_ids=task.layer_ids)
    return ANSWERERS[task.tool](query, context).model_dump(mode="json")


def _note_place(context: Context, layer: Layer, source: Source) -> None:
    """The reply and the map still name the place that could not be checked."""
    for location in source.locations()[:1]:
        with contextlib.suppress(TrailtextError, Pending):
            context.runtime.tables.layers.set(layer.key, place=resolve(context, location).place)
