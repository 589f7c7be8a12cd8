"""The jobs behind tools: run a source and store its layer, or run a query."""

import contextlib
from dataclasses import replace

from trailtext.errors import NotCovered, Pending, TrailtextError, Unavailable
from trailtext.hazards import WILDFIRE
from trailtext.queries.place_check import CheckPlace, PlaceCheck
from trailtext.queries.proximity import Proximity
from trailtext.queries.registry import QUERIES
from trailtext.records.job import Job, ToolJob
from trailtext.records.layer import Layer, layer_key
from trailtext.sources.base import Source
from trailtext.sources.registry import sources
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.layers import store
from trailtext_workers.places.resolve import resolve
from trailtext_workers.queries import place_check
from trailtext_workers.sources.registry import retriever
from trailtext_workers.tasks.answerers import ANSWERERS


def run_source(context: Context, job: Job) -> Layer:
    task = job.payload_as(ToolJob)
    source = sources(context.settings)[task.tool].model_validate(task.arguments)
    layer = context.runtime.tables.layers.require(layer_key(job.scope, task.layer_id or ""))
    context = replace(context, hints=task.hints, layer_ids=task.layer_ids)
    try:
        return store(context, layer, retriever(source)(source, context))
    except (Unavailable, NotCovered):
        if source.role != "trail":
            _note_place(context, layer, source)
        raise


def run_query(context: Context, job: Job) -> Json:
    task = job.payload_as(ToolJob)
    query = QUERIES[task.tool].model_validate(task.arguments)
    context = replace(context, hints=task.hints, layer_ids=task.layer_ids)
    finding = ANSWERERS[task.tool](query, context)
    if job.turn_id and isinstance(finding, Proximity):
        finding.check = _check_now(context, finding)
    return finding.model_dump(mode="json")


def _check_now(context: Context, measured: Proximity) -> PlaceCheck | None:
    """A turn checks each place that it measures, and doing it here spares it a job.

    The measurement must not wait for that, so a check that would have to is left to its own job.
    """

    def refuse(url: str) -> None:
        raise Pending(None, 0)

    skip = [] if measured.fire_count is None else [WILDFIRE.name]
    usual, context.http.before_request = context.http.before_request, refuse
    try:
        return place_check.answer(CheckPlace(place=measured.place, skip=skip), context)
    except (Pending, TrailtextError):
        return None
    finally:
        context.http.before_request = usual


def _note_place(context: Context, layer: Layer, source: Source) -> None:
    """The reply and the map still name the place that could not be checked."""
    for location in source.locations()[:1]:
        with contextlib.suppress(TrailtextError, Pending):
            context.runtime.tables.layers.set(layer.key, place=resolve(context, location).place)
