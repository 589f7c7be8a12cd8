"""Frames as stored (Geo)Parquet, and a process's cache of those it has read."""

import hashlib
import io
from collections import OrderedDict

import geopandas as gpd
import pandas as pd
import pyarrow.parquet as pq

from trailtext.stores.blobs import Blobs

CRS = "EPSG:4326"
PARQUET = "application/vnd.apache.parquet"
_CACHE_BYTES = 48 << 20


def encode(frame: pd.DataFrame) -> bytes:
    """Geometry is left uncompressed: it barely shrinks, and reads twice as fast."""
    buffer = io.BytesIO()
    if isinstance(frame, gpd.GeoDataFrame):
        frame.to_parquet(buffer, index=False, compression=None)
    else:
        frame.to_parquet(buffer, index=False)
    return buffer.getvalue()


def decode(data: bytes) -> pd.DataFrame:
    """A GeoDataFrame if the file has geometry."""
    if b"geo" in (pq.read_schema(io.BytesIO(data)).metadata or {}):
        return gpd.read_parquet(io.BytesIO(data))
    return pd.read_parquet(io.BytesIO(data))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def public_columns(frame: pd.DataFrame) -> list[str]:
    """Columns that start with an underscore are preparation for the renderer."""
    return [str(column) for column in frame.columns if not str(column).startswith("_")]


class Frames:
    """Recently used frames by content hash, so that many senders' equal layers are read once."""

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._recent: OrderedDict[str, tuple[pd.DataFrame, int]] = OrderedDict()

    def load(self, blob: str, content_hash: str) -> pd.DataFrame:
        """The frame is shared: copy it before changing it."""
        if content_hash not in self._recent:
            data = self._blobs.get(blob)
            self.remember(content_hash, decode(data), len(data))
        self._recent.move_to_end(content_hash)
        return self._recent[content_hash][0]

    def remember(self, content_hash: str, frame: pd.DataFrame, size_bytes: int) -> None:
        self._recent[content_hash] = (frame, size_bytes)
        self._recent.move_to_end(content_hash)
        while len(self._recent) > 64 or (
            len(self._recent) > 1 and sum(size for _, size in self._recent.values()) > _CACHE_BYTES
        ):
            self._recent.popitem(last=False)
