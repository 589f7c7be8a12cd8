"""The function that runs each source."""

from collections.abc import Callable
from typing import Any, TypeAlias

from trailtext.sources.added.base import AddedSource
from trailtext.sources.base import Source
from trailtext_workers.context import Context
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.sources import (
    added,
    alert,
    amenity,
    charger,
    charger_report,
    closure,
    evacuation,
    heatmap,
    hotspot,
    join,
    log,
    message,
    satellite,
    shelter,
    smoke,
    summary,
    trail,
    wildfire,
)

Retriever: TypeAlias = Callable[[Any, Context], Retrieved]

RETRIEVERS: dict[str, Retriever] = {
    "wildfires": wildfire.retrieve,
    "trail": trail.retrieve,
    "satellite": satellite.retrieve,
    "hotspots": hotspot.retrieve,
    "heatmap": heatmap.retrieve,
    "smoke": smoke.retrieve,
    "alerts": alert.retrieve,
    "evacuations": evacuation.retrieve,
    "message": message.retrieve,
    "shelter": shelter.retrieve,
    "closures": closure.retrieve,
    "chargers": charger.retrieve,
    "reports": charger_report.retrieve,
    "amenities": amenity.retrieve,
    "logs": log.retrieve,
    "joined": join.retrieve,
    "summary": summary.retrieve,
}


def retriever(source: Source) -> Retriever:
    return added.retrieve if isinstance(source, AddedSource) else RETRIEVERS[source.name]
