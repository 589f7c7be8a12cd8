"""What a job's code is handed: the process's connections and caches, and whose job it is."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self, TypeVar, cast

import geopandas as gpd
import pandas as pd
from cachetools import LRUCache

from trailtext.errors import BadInput, NotFound, Pending, Unavailable
from trailtext.records.base import SYSTEM_SCOPE, now
from trailtext.records.job import Job
from trailtext.records.layer import Layer, layer_key
from trailtext.records.place import Hints, Place
from trailtext.runtime import Runtime
from trailtext.settings import Settings
from trailtext_workers.frames import Frames
from trailtext_workers.http import Http

T = TypeVar("T")


@dataclass(frozen=True)
class Context:
    """Open one for the process. Each job gets a copy that shares its caches."""

    runtime: Runtime
    http: Http
    frames: Frames
    _latest: dict[str, LRUCache[Hashable, Any]] = field(default_factory=dict)

    scope: str = SYSTEM_SCOPE
    hints: Hints = field(default_factory=Hints)
    layer_ids: list[str] = field(default_factory=list)
    places: Mapping[str, Place] = field(default_factory=dict)
    """Locations that are already resolved, for code that runs a source at a place that it holds."""
    asked_at: datetime = field(default_factory=now)
    """When the job was first submitted. Its patience with other jobs counts from here."""

    _read_once: dict[str, Any] | None = None

    @classmethod
    def open(cls, runtime: Runtime) -> Self:
        return cls(runtime, Http(runtime.settings), Frames(runtime))

    def of(self, job: Job) -> Self:
        return replace(self, scope=job.scope, asked_at=job.created_at, _read_once={})

    @property
    def settings(self) -> Settings:
        return self.runtime.settings

    def cached(self, name: str, version: Hashable, build: Callable[[], T], keep: int = 1) -> T:
        """Keep the latest versions of something costly, such as an index of a snapshot."""
        if name not in self._latest:
            self._latest[name] = LRUCache(keep)
        held = self._latest[name]
        if version not in held:
            held[version] = build()
        return cast(T, held[version])

    def once(self, name: str, read: Callable[[], T]) -> T:
        """Read something from Redis once in a job, however many of its steps ask for it."""
        if self._read_once is None:
            return read()
        if name not in self._read_once:
            self._read_once[name] = read()
        return cast(T, self._read_once[name])

    def layers(self) -> list[Layer]:
        """The layers in view, bottom first, failed ones included."""
        layers = self.runtime.stacks.named(self.scope, self.layer_ids)
        for layer in layers:
            # A hazard that was fresh when it was retrieved goes stale on an old map.
            kept_s = (now() - layer.created_at).total_seconds()
            layer.stale |= layer.role == "hazard" and kept_s > self.settings.feed_stale_s
        return layers

    def layer(self, layer_id: str) -> Layer:
        """One of this scope's layers that holds data. Defers the job while it is being fetched."""
        layer = self.runtime.tables.layers.get(layer_key(self.scope, layer_id))
        if layer is None:
            raise NotFound(f"There is no layer {layer_id[:40]!r}. Use an ID from a receipt.")
        patience_s = self.settings.tool_wait_s - (now() - self.asked_at).total_seconds()
        if layer.status == "fetching" and patience_s > 0:
            raise Pending(layer.task_id, patience_s)
        if layer.status != "queued":
            raise Unavailable(f"{layer.id} holds no data: it is {layer.status}.")
        return layer

    def table(self, layer: Layer) -> pd.DataFrame:
        """A dataset's rows. The frame is shared: copy it before changing it."""
        if layer.blob is None or layer.digest is None:
            raise BadInput(f"{layer.id} has no rows.")
        try:
            return self.frames.load(layer.blob, layer.digest)
        except NotFound:
            raise Unavailable(f"{layer.id} has expired. Retrieve it again.") from None

    def features(self, layer: Layer) -> gpd.GeoDataFrame:
        frame = self.table(layer)
        if not isinstance(frame, gpd.GeoDataFrame):
            raise BadInput(f"{layer.id} has no geometry.")
        return frame
