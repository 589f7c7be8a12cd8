"""Frames as stored (Geo)Parquet, and a process's cache of those it has read."""

import base64
import hashlib
import io
from dataclasses import dataclass
from typing import cast

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pybreaker
import pyproj
from cachetools import LRUCache

from trailtext.errors import StoreDown
from trailtext.runtime import Runtime
from trailtext.stores.blobs import SHARED_PREFIX, in_use_key
from trailtext.stores.stacks import scope_key

CRS = pyproj.CRS("EPSG:4326")
PARQUET = "application/vnd.apache.parquet"
_SPARE_S = 3600
_IN_USE_S = 1800
_STORE_REST_S = 10
_CACHE_BYTES = 48 << 20
_CACHE_FRAMES = 64


def encode(frame: pd.DataFrame) -> bytes:
    """Geometry is left uncompressed: it barely shrinks, and reads twice as fast."""
    buffer = io.BytesIO()
    if isinstance(frame, gpd.GeoDataFrame):
        frame.to_parquet(buffer, index=False, compression=None)
    else:
        frame.to_parquet(buffer, index=False)
    return buffer.getvalue()


def decode(data: bytes) -> pd.DataFrame:
    """What `encode` wrote. Ours are always in `CRS`, and parsing it from each file would take
    longer than reading a small layer.
    """
    table = pq.ParquetFile(pa.BufferReader(data)).read(use_threads=False)
    if b"geo" not in (table.schema.metadata or {}):
        return cast(pd.DataFrame, table.to_pandas(use_threads=False))
    shapes = gpd.array.from_wkb(table["geometry"].to_numpy(), crs=CRS)
    frame = table.drop_columns("geometry").to_pandas(use_threads=False)
    frame.insert(table.column_names.index("geometry"), "geometry", shapes)
    return gpd.GeoDataFrame(frame, copy=False)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def public_columns(frame: pd.DataFrame) -> list[str]:
    """Columns that start with an underscore are preparation for the renderer."""
    return [str(column) for column in frame.columns if not str(column).startswith("_")]


@dataclass
class _Held:
    data: bytes
    frame: pd.DataFrame | None = None


def _weight(held: _Held) -> int:
    """A small frame costs more than its bytes, and one larger than the cache is kept alone."""
    return min(max(len(held.data), _CACHE_BYTES // _CACHE_FRAMES), _CACHE_BYTES)


class Frames:
    """Recently used layers by content hash, so that many senders' equal layers are read once."""

    def __init__(self, runtime: Runtime) -> None:
        self._blobs, self._redis = runtime.blobs, runtime.redis
        self._breaker = pybreaker.CircuitBreaker(fail_max=1, reset_timeout=_STORE_REST_S)
        self._recent: LRUCache[str, _Held] = LRUCache(_CACHE_BYTES, getsizeof=_weight)

    def save(self, blob: str, data: bytes) -> None:
        """With the object store down it waits in Redis, so that any worker can still measure it."""
        if not self._put(blob, data):
            self._redis.set(_spare_key(blob), base64.b64encode(data), ex=_SPARE_S)

    def share(self, content_hash: str, data: bytes) -> str | None:
        """Store rows once for all who are given them. Their key, unless the store is down."""
        blob = f"{SHARED_PREFIX}{content_hash}.parquet"
        if not self._redis.exists(in_use_key(blob)):
            if not self._put(blob, data):
                return None
            self._redis.set(in_use_key(blob), 1, ex=_IN_USE_S)
        return blob

    def _put(self, blob: str, data: bytes) -> bool:
        try:
            self._breaker.call(self._blobs.put, blob, data, PARQUET)
        except (StoreDown, pybreaker.CircuitBreakerError):
            return False
        return True

    def raw(self, blob: str, content_hash: str) -> bytes:
        return self._held(blob, content_hash).data

    def load(self, blob: str, content_hash: str) -> pd.DataFrame:
        """The frame is shared: copy it before changing it."""
        held = self._held(blob, content_hash)
        if held.frame is None:
            held.frame = decode(held.data)
        return held.frame

    def remember(self, content_hash: str, data: bytes, frame: pd.DataFrame | None = None) -> None:
        self._recent.setdefault(content_hash, _Held(data, frame))

    def _held(self, blob: str, content_hash: str) -> _Held:
        if content_hash not in self._recent:
            spare = self._redis.get(_spare_key(blob))
            self.remember(content_hash, base64.b64decode(spare) if spare else self._blobs.get(blob))
        return self._recent[content_hash]


def _spare_key(blob: str) -> str:
    """Among the keys of the layer's scope, so that erasing the sender erases it."""
    scope, _, name = blob.removeprefix("scopes/").partition("/")
    return scope_key(scope, f"spare:{name}")
