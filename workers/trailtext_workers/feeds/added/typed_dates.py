"""Dates in an operator's source, which a program may have written or a person typed."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, time, tzinfo
from functools import lru_cache
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

import geopandas as gpd
import pandas as pd
import tzfpy
from dateutil import parser, tz

from trailtext_workers.feeds.geojson import epoch_times, labels, numbers

Order = Literal["month first", "day first", "unknown"]

_FIRST_EPOCH_S = 1e8
"""A smaller number is a date such as 20270130, or no date at all."""
_LAST_EPOCH_S = 1e11
"""A smaller number is seconds since 1970, and a larger one milliseconds."""
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?) ?([/.-]) ?(\d\d?) ?\2 ?\d\d")
_ISO_WITH_OFFSET = r"\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:?\d\d)"
_STANDARD_HOURS = {"A": -4, "E": -5, "C": -6, "M": -7, "P": -8, "AK": -9, "H": -10}
_OFFSETS_S = {
    f"{zone}{season}T": (hours + (season == "D")) * 3600
    for zone, hours in _STANDARD_HOURS.items()
    for season in "SD"
}


class Dates(NamedTuple):
    times: "pd.Series[pd.Timestamp]"
    faults: "pd.Series[Any]"
    """Set on each row whose date could not be read, and so is unknown."""


def order_of(columns: Iterable["pd.Series[Any]"], *, is_in_us: bool) -> Order:
    """How a source means 7/5/2026: as its other dates show, or else as the US writes it."""
    texts = (text for column in columns for text in labels(column).dropna().unique())
    found = [match for text in texts if (match := _DAY_AND_MONTH.search(text))]
    day_first = any(int(match[1]) > 12 for match in found)
    month_first = any(int(match[3]) > 12 for match in found)
    if day_first != month_first:
        return "day first" if day_first else "month first"
    is_us_style = is_in_us and not day_first and all(match[2] != "." for match in found)
    return "month first" if is_us_style else "unknown"


def read_dates(
    column: "pd.Series[Any]", shapes: gpd.GeoSeries, order: Order, *, is_end: bool
) -> Dates:
    """A date with no zone is local to its row. An end with no time is the end of that day."""
    counts, text = numbers(column), labels(column)
    counts = counts.where(counts.abs() >= _FIRST_EPOCH_S)
    times = epoch_times(counts.where(counts.abs() >= _LAST_EPOCH_S, counts * 1000))
    if is_end:
        # ArcGIS stores a date with no time as midnight UTC.
        is_day = times == times.dt.normalize()
        text, times = text.mask(is_day, times.dt.strftime("%Y-%m-%d")), times.mask(is_day)
    exact = text.where(text.str.fullmatch(_ISO_WITH_OFFSET, na=False))
    written = pd.to_datetime(exact, format="ISO8601", utc=True, errors="coerce")
    times = times.fillna(written.dt.as_unit("ms"))

    faults = pd.Series(None, column.index, dtype=object)
    examples: dict[str, str] = {}
    unread = text[times.isna()].dropna()
    for row, typed in zip(unread.index, unread, strict=True):
        try:
            moment = _parse(typed, order, is_end)
            local = moment.replace(tzinfo=moment.tzinfo or _zone_of(shapes[row]))
            times[row] = pd.Timestamp(local.astimezone(UTC)).floor("ms")
        except (ValueError, OverflowError) as error:
            why = "could be day or month first" if isinstance(error, _Ambiguous) else "is unclear"
            example = examples.setdefault(why, typed[:30])
            faults[row] = f'a date in {column.name} that {why}, such as "{example}"'
    return Dates(times, faults)


class _Ambiguous(ValueError):
    pass


@lru_cache(4096)
def _parse(text: str, order: Order, is_end: bool) -> datetime:
    numeric = _DAY_AND_MONTH.search(text)
    if numeric and order == "unknown":
        first, second = int(numeric[1]), int(numeric[3])
        if first != second and max(first, second) <= 12:
            raise _Ambiguous
    # The parser fills in whatever is missing, so two different defaults show what was typed.
    early, late = (
        parser.parse(
            text, default=d, dayfirst=bool(numeric) and order == "day first", tzinfos=_zone
        )
        for d in (datetime(2000, 1, 1), datetime(2004, 3, 2, 1))  # noqa: DTZ001
    )
    if early.date() != late.date():
        raise ValueError("the year, month or day is missing")
    # A spreadsheet writes a date with no time as midnight.
    is_day = early.time() == time.min and early.tzinfo is None
    return early.replace(hour=23, minute=59, second=59) if is_end and is_day else early


def _zone(name: str | None, offset_s: int | None) -> tzinfo | None:
    """Zones such as PT and ET follow the season, as the row's own zone does."""
    offset_s = _OFFSETS_S.get(name or "") if offset_s is None else offset_s
    return None if offset_s is None else tz.tzoffset(name, offset_s)


def _zone_of(shape: Any) -> tzinfo:
    if shape is None:
        return UTC
    point = shape.representative_point()
    return ZoneInfo(tzfpy.get_tz(point.x, point.y) or "UTC")
