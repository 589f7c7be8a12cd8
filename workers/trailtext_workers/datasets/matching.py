"""Which rows of two tables go together: by key, or by nearness."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from trailtext.errors import BadInput, TooLarge
from trailtext.types import Json
from trailtext_workers.analysis.nearby import search
from trailtext_workers.geometry.geodesy import Floats, Indices, bounds_of, miles_between, widen

NO_ROW = -1
MOST_ROWS = 1_000_000
"""A join by key may make this many rows, or as many as its inputs have."""
MOST_SEARCHES = 20_000
MOST_PAIRS = 10_000_000

_NUMERAL = re.compile(r"[+-]?\d{1,40}(?:\.\d{0,40})?", re.ASCII)


@dataclass(frozen=True)
class Matches:
    """The positions of each pair of rows, in the left's order. Every left row is in it."""

    left: Indices
    right: Indices
    """`NO_ROW` beside a left row that matches nothing."""
    counts: Json
    columns: dict[str, Floats | Indices] = field(default_factory=dict)
    """What the matching found out about each pair."""


def by_key(left: Sequence[pd.Series], right: Sequence[pd.Series]) -> Matches:
    """A key with a null or blank part matches nothing."""
    size = len(left[0])
    keys = np.zeros(size + len(right[0]), dtype=np.intp)
    is_null = np.zeros(len(keys), dtype=bool)
    for pair in zip(left, right, strict=True):
        codes = _codes(*pair)
        is_null |= codes < 0
        keys = pd.factorize(keys * (codes.max(initial=0) + 2) + codes + 1)[0]
    sides = [
        pd.DataFrame({"key": keys[part], "row": np.arange(len(keys[part]))})[~is_null[part]]
        for part in (slice(size), slice(size, None))
    ]
    lefts, rights = (np.bincount(side["key"], minlength=len(keys)) for side in sides)
    if (rows := int(lefts @ rights)) > max(MOST_ROWS, len(keys)):
        raise TooLarge(
            f"Both sides repeat their keys, so the join would make {rows:,} rows. "
            "Join on more columns, or summarize one side first."
        )
    everyone = pd.DataFrame({"key": np.where(is_null[:size], -1, keys[:size])})
    pairs = everyone.reset_index().merge(sides[1], on="key", how="left")
    counts = {
        "rightUnmatched": len(right[0]) - int(rights[lefts > 0].sum()),
        "duplicateKeys": {"left": int((lefts > 1).sum()), "right": int((rights > 1).sum())},
    }
    if is_null.any():
        counts["nullKeys"] = {"left": int(is_null[:size].sum()), "right": int(is_null[size:].sum())}
    found = pairs["row"].fillna(NO_ROW).to_numpy(np.intp)
    return Matches(pairs["index"].to_numpy(np.intp), found, counts)


def _codes(left: pd.Series, right: pd.Series) -> Indices:
    """One number for each distinct value of either column, and -1 for a null.

    Text is read as a number only beside a column of numbers, so "007" and "7" stay apart.
    """
    numeric = any(side.dtype.kind in "iuf" for side in (left, right))
    known: dict[Hashable, int] = {None: -1}
    parts = []
    for side in (left, right):
        try:
            codes, values = side.factorize()
        except TypeError:
            raise BadInput(f"{side.name} holds lists, so it cannot be a key.") from None
        own = [known.setdefault(_key(value, numeric), len(known) - 1) for value in values.tolist()]
        parts.append(np.array([*own, -1], dtype=np.intp)[codes])
    return np.concatenate(parts)


def _key(value: Hashable, numeric: bool) -> Hashable:
    """Decimals equal the integers that they spell, however long, which floats do not."""
    if isinstance(value, str):
        text = value.strip()
        return Decimal(text) if numeric and _NUMERAL.fullmatch(text) else text or None
    return Decimal(repr(value)) if isinstance(value, float) else value


def by_nearness(left: gpd.GeoDataFrame, right: gpd.GeoDataFrame, within_miles: float) -> Matches:
    """Each left row's nearest, edge to edge on the ellipsoid, and how many are within reach."""
    nearest = np.full(len(left), NO_ROW, dtype=np.intp)
    miles, count = np.full(len(left), np.inf), np.zeros(len(left), dtype=np.intp)
    is_reached = np.zeros(len(right), dtype=bool)
    from_left = len(left) <= len(right)
    few, many = (left, right) if from_left else (right, left)
    advice = "Filter one side first, or lower withinMiles."
    if len(few) > MOST_SEARCHES:
        raise TooLarge(f"Both sides have more than {MOST_SEARCHES:,} rows. {advice}")
    pairs, shapes = 0, many.geometry.to_numpy()
    for row, shape in enumerate(few.geometry.to_numpy()):
        if shape is None or shape.is_empty:
            continue
        others, gaps = _near(many, shapes, shape, within_miles)
        if (pairs := pairs + len(others)) > MOST_PAIRS:
            raise TooLarge(f"More than {MOST_PAIRS:,} pairs are that near each other. {advice}")
        if not len(others):
            continue
        if from_left:
            nearest[row], miles[row], count[row] = others[gaps.argmin()], gaps.min(), len(others)
            is_reached[others] = True
        else:
            closer = gaps < miles[others]
            nearest[others[closer]], miles[others[closer]] = row, gaps[closer]
            count[others] += 1
            is_reached[row] = True
    counts = {"rightUnmatched": int((~is_reached).sum()), "severalMatches": int((count > 1).sum())}
    columns = {"miles": np.where(count > 0, miles, np.nan), "count": count}
    return Matches(np.arange(len(left)), nearest, counts, columns)


def _near(
    frame: gpd.GeoDataFrame, shapes: np.ndarray, shape: shapely.Geometry, within_miles: float
) -> tuple[Indices, Floats]:
    """Points need no ruler, which would take most of the time."""
    if isinstance(shape, shapely.Point):
        boxes = shapely.box(*np.transpose(widen(bounds_of(shape), within_miles)))
        rows = np.unique(frame.sindex.query(boxes)[1])
        if not shapely.get_type_id(shapes[rows]).any():
            ends = shapely.get_coordinates(shapes[rows])
            miles = miles_between(np.broadcast_to([shape.x, shape.y], ends.shape), ends)
            return rows[miles <= within_miles], miles[miles <= within_miles]
    rows, gaps = search(frame, shape, within_miles)
    return rows, gaps.miles
