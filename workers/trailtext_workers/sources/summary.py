"""A stored dataset filtered, grouped and ranked, with as many first rows as a receipt can hold."""

import json
import re
from typing import Any

import geopandas as gpd
import pandas as pd

from trailtext.errors import BadInput
from trailtext.records.layer import Details
from trailtext.sources.summary import Summary
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.datasets.cells import records
from trailtext_workers.datasets.filters import meeting
from trailtext_workers.datasets.grouping import grouped, periods
from trailtext_workers.datasets.inputs import column, derived, read
from trailtext_workers.retrieved import Retrieved

_SHOWN_ROWS = 5
"""Of rows that were neither grouped nor limited, which the model should not be reading."""
_SHOWN_GROUPS = 30
_SHOWN_BYTES = 1350
"""For the columns' names and the rows. The rest of a receipt fits in what that leaves."""
_SHOWN_CHARACTERS = 80
_DIRECTION = re.compile(r"(-?)\s*(.+?)(?:[ :](asc|desc)\w*)?", re.IGNORECASE | re.DOTALL)


def retrieve(source: Summary, context: Context) -> Retrieved:
    dataset = read(context, source.dataset_id)
    place = dataset.layer.place
    rows, passed = summarize(dataset.rows, source, place.timezone if place else "UTC")
    shown = _first_rows(rows, _SHOWN_GROUPS if source.limit or _groups(source) else _SHOWN_ROWS)
    details = Details(input_rows=len(dataset.rows), rows=shown, **passed)
    if len(shown) < len(rows):
        details.rows_not_shown = len(rows) - len(shown)
    return derived(rows, [dataset], details)


def summarize(rows: pd.DataFrame, source: Summary, timezone: str) -> tuple[pd.DataFrame, Json]:
    """The result, and the counts of what the filter passed and the limit cut."""
    counts = {}
    for condition in source.where or ():
        rows = rows[meeting(rows, condition, timezone)]
        counts["matchingRows"] = len(rows)
    order = source.sort_by
    try:
        if _groups(source):
            names = dict.fromkeys(column(rows, name) for name in source.group_by or ())
            keys = [rows[name] for name in names if name != source.every]
            if source.every:
                keys.insert(0, periods(rows, source.time_column, source.every, timezone))
            rows = grouped(rows, keys, source.measures or ())
            order = order or (None if source.every else ["-count"])
        rows = _ranked(rows, order or [])
        if source.one_per:
            cells = rows[column(rows, source.one_per)]
            rows = rows[cells.isna() | ~cells.duplicated()]
    except (TypeError, ValueError):
        raise BadInput("A column that holds lists cannot be grouped or sorted by.") from None
    if source.limit and len(rows) > source.limit:
        counts["beyondLimit"] = len(rows) - source.limit
        rows = rows.head(source.limit)
    return _narrowed(rows, source.columns), counts


def _groups(source: Summary) -> bool:
    return bool(source.group_by or source.every or source.measures is not None)


def _ranked(rows: pd.DataFrame, order: list[str]) -> pd.DataFrame:
    """Nulls come last either way, and ties keep their order."""
    ascending: dict[str, bool] = {}
    for text in order:
        if given := _DIRECTION.fullmatch(text.strip()):
            is_descending = given[1] or (given[3] or "").lower() == "desc"
            ascending.setdefault(column(rows, given[2]), not is_descending)
    if not ascending:
        return rows
    return rows.sort_values(list(ascending), ascending=list(ascending.values()), kind="stable")


def _narrowed(rows: pd.DataFrame, names: list[str] | None) -> pd.DataFrame:
    """Rows with geometry keep it, and their names for the map."""
    if not names:
        return rows
    kept = [column(rows, name) for name in names if name != "geometry"]
    if isinstance(rows, gpd.GeoDataFrame):
        kept = [*(["name"] if "name" in rows else []), *kept, str(rows.geometry.name)]
    return rows[list(dict.fromkeys(kept))]


def _first_rows(rows: pd.DataFrame, most: int) -> list[Json]:
    """A wide row's empty cells are left out."""
    room = _SHOWN_BYTES - len(json.dumps(list(rows.columns)))
    shown = []
    for row in records(rows.head(most)):
        brief = {k: _short(cell) for k, cell in row.items() if cell is not None or len(row) <= 4}
        if (room := room - len(json.dumps(brief)) - 2) < 0:
            break
        shown.append(brief)
    return shown


def _short(cell: Any) -> Any:
    if isinstance(cell, float):
        rounded = round(cell, 2) if abs(cell) >= 1 else float(f"{cell:.2g}")
        return int(rounded) if rounded.is_integer() and abs(rounded) < 2**53 else rounded
    text = json.dumps(cell) if isinstance(cell, list | dict) else cell
    is_long = isinstance(text, str) and len(text) > _SHOWN_CHARACTERS
    return f"{text[: _SHOWN_CHARACTERS - 3]}..." if is_long else cell
