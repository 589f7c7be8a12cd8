"""Two stored datasets as one. A row that could not be checked never counts as unmatched."""

import geopandas as gpd
import numpy as np
import pandas as pd

from trailtext.errors import BadInput, TrailtextError, Unavailable
from trailtext.locales import words
from trailtext.records.gap import Gap
from trailtext.records.layer import Details
from trailtext.sources.join import Join
from trailtext_workers.context import Context
from trailtext_workers.datasets.cells import value_columns
from trailtext_workers.datasets.inputs import Dataset, column, derived, read
from trailtext_workers.datasets.matching import NO_ROW, Matches, by_key, by_nearness
from trailtext_workers.datasets.vouching import vouched
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Join, context: Context) -> Retrieved:
    left, right = read(context, source.left), read(context, source.right)
    matches = _match(source, left, right)
    is_matched = matches.right != NO_ROW
    is_unchecked = ~is_matched & bool(right.layer.missing)
    if source.within_miles is not None:
        lonely = left.rows.geometry.to_numpy()[~is_matched]
        is_unchecked[~is_matched] = ~vouched(context, right.layer, lonely, source.within_miles)
    is_unmatched = ~is_matched & ~is_unchecked

    # An empty hazard column would read as "none near", so such rows are left out even from "all".
    is_strict = source.keep == "unmatched" or (
        source.keep == "all" and right.layer.role == "hazard"
    )
    if is_strict and is_unchecked.any() and not is_unmatched.any():
        raise _cannot_tell(source, left, right)
    kept = {
        "all": is_matched | is_unmatched | (not is_strict),
        "matched": is_matched,
        "unmatched": is_unmatched,
    }[source.keep]

    rows = left.rows.iloc[matches.left[kept]].reset_index(drop=True)
    if source.keep != "unmatched":
        rows = _widened(rows, source, right, matches, kept, is_unchecked)
    details = Details(
        match_miles=source.within_miles,
        matched=len(np.unique(matches.left[is_matched])),
        unmatched=int(is_unmatched.sum()),
        unchecked=int(is_unchecked.sum()) or None,
        **matches.counts,
    )
    is_doubtful = is_unchecked.any() and not right.layer.missing
    missing = [_near_some(right)] if is_doubtful and (is_strict or source.keep == "all") else []
    return derived(rows, [left, right], details, missing)


def _match(source: Join, left: Dataset, right: Dataset) -> Matches:
    if source.within_miles is not None:
        return by_nearness(_features(left), _features(right), source.within_miles)
    return by_key(_keys(left, source.on), _keys(right, source.right_on))


def _features(dataset: Dataset) -> gpd.GeoDataFrame:
    if not isinstance(dataset.rows, gpd.GeoDataFrame):
        raise BadInput(f"{dataset.layer.id} has no geometry, so join it by key.")
    return dataset.rows


def _keys(dataset: Dataset, names: list[str] | None) -> list[pd.Series]:
    try:
        return [dataset.rows[column(dataset.rows, name)] for name in names or ()]
    except BadInput as error:
        raise BadInput(f"{dataset.layer.id}: {error}") from None


def _widened(
    rows: pd.DataFrame,
    source: Join,
    right: Dataset,
    matches: Matches,
    kept: np.ndarray,
    is_unchecked: np.ndarray,
) -> pd.DataFrame:
    """With the right's columns. Its name goes before any that the left has too."""
    positions = matches.right[kept]
    pairs = zip(source.on or (), source.right_on or (), strict=True)
    shared = {column(right.rows, theirs) for ours, theirs in pairs if ours == theirs}
    added = {
        name: pd.Series(_nullable(right.rows[name]).array.take(positions, allow_fill=True))
        for name in value_columns(right.rows)
        if name not in shared
    }
    for name, values in matches.columns.items():
        if name in added:
            added[f"own_{name}"] = added.pop(name)
        added[name] = _nullable(pd.Series(values[kept])).mask(is_unchecked[kept])
    prefix, number = right.layer.source, 1
    prefixed = [name for name in added if matches.columns or name in rows]
    taken = {*rows, *(name for name in added if name not in prefixed)}
    while any(f"{prefix}_{name}" in taken for name in prefixed):
        number += 1
        prefix = f"{right.layer.source}{number}"
    named = {f"{prefix}_{name}" if name in prefixed else name: added[name] for name in added}
    rows = pd.concat([rows, pd.DataFrame(named, index=rows.index)], axis="columns")
    if isinstance(right.rows, gpd.GeoDataFrame) and not isinstance(rows, gpd.GeoDataFrame):
        shapes = right.rows.geometry.array.take(positions, allow_fill=True)
        return gpd.GeoDataFrame(rows, geometry=shapes)
    return rows


def _nullable(values: pd.Series) -> pd.Series:
    """A null would turn integers into floats, which round a long ID."""
    return values.convert_dtypes() if values.dtype.kind in "iub" else values


def _near_some(right: Dataset) -> Gap:
    what = {language: title.lower() for language, title in right.layer.title.items()}
    return Gap(title=words("gap.near_some", what=what))


def _cannot_tell(source: Join, left: Dataset, right: Dataset) -> TrailtextError:
    layer = right.layer
    if layer.missing:
        return Unavailable(
            f"{layer.id} lacks {layer.missing[0].title['en']}, "
            "so it cannot show that a row has no match."
        )
    needed_miles = (left.layer.radius_miles or 0) + (source.within_miles or 0)
    return BadInput(
        f"{layer.id} does not cover the ground around these rows. Retrieve it for the same "
        f"location as {left.layer.id}, with radiusMiles {needed_miles:g} or more."
    )
