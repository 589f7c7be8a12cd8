"""A stored layer, read only as far as a map needs it."""

import copy
import json
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import shapely
from numpy.typing import NDArray

from trailtext.errors import BadInput
from trailtext_workers.render.drawing.shapes import Shapes, flatten
from trailtext_workers.render.drawing.view import Mask, View
from trailtext_workers.render.scene import outline

_NUMERIC = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)


class Features:
    """The rows of one GeoParquet file, with WKB geometry in EPSG:4326."""

    def __init__(self, data: bytes) -> None:
        self._columns: dict[str, NDArray[Any]] = {}
        self.omitted = 0
        self.passes: dict[str, Mask] = {}
        """The rows that pass each filter, kept by `expressions.matches`."""
        self._matches: dict[tuple[str, str], Mask] = {}
        try:
            self._file = pq.ParquetFile(pa.BufferReader(data))
            schema = self._file.schema_arrow
            self._names = set(schema.names)
            self._geometry = json.loads(schema.metadata[b"geo"])["primary_column"]
            self.count: int = self._file.metadata.num_rows
            prepared = self._prepared()
            self._simplified = prepared is not None
            self.shapes = self._exact(np.arange(self.count)) if prepared is None else prepared
            """Every row, in world coordinates, possibly simplified."""
        except (pa.ArrowException, shapely.errors.ShapelyError, OSError, KeyError, TypeError):
            raise BadInput("The layer is not GeoParquet with WKB geometry.") from None
        self.size_bytes = len(data) + self.shapes.xy.nbytes

    def without(self, rows: Mask) -> "Features":
        """The same columns, but no shapes for some rows."""
        fewer = copy.copy(self)
        fewer.shapes = self.shapes.where(~rows[self.shapes.rows])
        fewer.omitted = int(rows.sum())
        return fewer

    def seen(self, view: View) -> Shapes:
        """The rows in view, in pixels, with as much detail as the zoom can show."""
        shown = self.shapes.seen(view)
        if self._simplified and view.zoom > outline.DEEPEST_ZOOM:
            # An outline's box can fall short of the real one, so look one outline pixel wider.
            wider = self.shapes.seen(replace(view, zoom=view.zoom - 0.25))
            return self._exact(np.unique(wider.rows)).seen(view)
        return shown

    def has(self, name: str) -> bool:
        return name in self._names

    def column(self, name: str) -> NDArray[Any]:
        """Numbers and times (in epoch seconds) as floats with NaN; others as objects with None.

        An absent column is null.
        """
        if name not in self._columns:
            self._columns[name] = self._values(name)
        return self._columns[name]

    def rows_with(self, name: str, text: str) -> Mask:
        if (name, text) not in self._matches:
            self._matches[name, text] = np.asarray(self.column(name) == text)
        return self._matches[name, text]

    def numbers(self, name: str) -> NDArray[np.float64]:
        values = self.column(name)
        return np.full(self.count, np.nan) if values.dtype == object else values

    def time(self, name: str, row: int) -> datetime | None:
        seconds = self.numbers(name)[row]
        return None if np.isnan(seconds) else datetime.fromtimestamp(seconds, UTC)

    def _values(self, name: str) -> NDArray[Any]:
        if name not in self._names:
            return np.full(self.count, None)
        column = self._read(name)
        if any(is_kind(column.type) for is_kind in _NUMERIC):
            return np.asarray(column.cast(pa.float64(), safe=False).to_numpy())
        if pa.types.is_timestamp(column.type):
            return np.asarray((column.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
        if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            return np.asarray(column.to_numpy())
        return np.fromiter(column.to_pylist(), object, self.count)

    def _read(self, name: str) -> pa.ChunkedArray:
        return self._file.read([name], use_threads=False).column(0)

    def _prepared(self) -> Shapes | None:
        if outline.COLUMN not in self._names or not self.count:
            return None
        column = self._read(outline.COLUMN)
        return None if column.null_count else outline.unpack(column)

    def _exact(self, rows: NDArray[np.intp]) -> Shapes:
        wkb = self._read(self._geometry).take(rows).to_numpy() if len(rows) else np.empty(0, object)
        return flatten(shapely.from_wkb(wkb), rows)
