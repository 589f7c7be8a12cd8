"""The function that runs each source."""

from collections.abc import Callable
from typing import Any, TypeAlias

from trailtext.sources.base import Source
from trailtext_workers.context import Context
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.sources import satellite, trail, wildfire

Retriever: TypeAlias = Callable[[Any, Context], Retrieved]

RETRIEVERS: dict[str, Retriever] = {
    "wildfires": wildfire.retrieve,
    "trail": trail.retrieve,
    "satellite": satellite.retrieve,
}


def retriever(source: Source) -> Retriever:
    return RETRIEVERS[source.name]
