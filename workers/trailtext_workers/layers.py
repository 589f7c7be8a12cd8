"""Storing what a source returned."""

import functools
from datetime import datetime
from typing import NamedTuple

import geopandas as gpd
import pandas as pd

from trailtext.errors import NotFound
from trailtext.records.layer import Details, Layer
from trailtext.stores.blobs import scope_prefix
from trailtext.stores.table import setting
from trailtext_workers import frames
from trailtext_workers.context import Context
from trailtext_workers.render.prepare import prepare
from trailtext_workers.retrieved import SHARED, Retrieved


class _Encoded(NamedTuple):
    given: pd.DataFrame
    """Held so that its `id` stays its own while this is cached."""
    frame: pd.DataFrame
    data: bytes
    digest: str
    columns: list[str]
    observed_at: datetime | None


def store(context: Context, layer: Layer, found: Retrieved) -> Layer:
    """Write a source's frame to the store, and complete the layer's record."""
    runtime, frame = context.runtime, found.frame
    fields: dict[str, object] = {
        "status": "queued",
        "note": found.note,
        "choices": [],
        "feature_count": found.feature_count,
        "place": found.place,
        "radius_miles": found.radius_miles,
        "checked_at": found.checked_at,
        "stale": found.stale,
        "missing": found.missing,
        "details": Details.model_validate(found.details),
        "title": found.title or layer.title,
        "credit": found.credit or layer.credit,
        "role": found.role or layer.role,
        "style": found.style or layer.style,
    }
    blob = f"{scope_prefix(layer.scope)}layers/{layer.task_id}.parquet"
    if frame is not None:
        # Sources hand many senders the very same frame: a whole trail, or nothing nearby.
        keep = SHARED if layer.role == "trail" else 2
        encoded = context.cached(
            f"encoded:{layer.source}", id(frame), functools.partial(_encoded, frame), keep
        )
        # Other rows hold distances from the sender, and so are erased with them.
        is_public = layer.role == "trail" or not len(frame)
        shared = context.frames.share(encoded.digest, encoded.data) if is_public else None
        if shared is None:
            context.frames.save(blob, encoded.data)
        context.frames.remember(encoded.digest, encoded.data, encoded.frame)
        fields |= {
            "blob": shared or blob,
            "digest": encoded.digest,
            "feature_count": len(frame) if found.feature_count is None else found.feature_count,
            "columns": encoded.columns,
            "observed_at": encoded.observed_at,
        }
    stored = runtime.tables.layers.update(layer.key, setting(**fields), seen=layer)
    if stored is None:
        runtime.blobs.delete([blob])
        raise NotFound("The layer was erased while it was being fetched.")
    return stored


def _encoded(given: pd.DataFrame) -> _Encoded:
    frame = given.reset_index(drop=True)
    frame = prepare(frame) if isinstance(frame, gpd.GeoDataFrame) else frame
    data = frames.encode(frame)
    columns = frames.public_columns(frame)
    return _Encoded(given, frame, data, frames.digest(data), columns, _newest(frame))


def _newest(frame: pd.DataFrame) -> datetime | None:
    times = frame.get("observed_at")
    newest = times.max() if times is not None and times.dtype.kind == "M" else None
    return newest.to_pydatetime(warn=False) if isinstance(newest, pd.Timestamp) else None
