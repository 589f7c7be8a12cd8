"""A table's rows as groups, each with its count and measures. A null is a group of its own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trailtext.errors import BadInput
from trailtext.sources.summary import Measure, Period
from trailtext_workers.datasets.filters import numbers
from trailtext_workers.datasets.inputs import column


def grouped(
    rows: pd.DataFrame, keys: Sequence[pd.Series], measures: Sequence[Measure]
) -> pd.DataFrame:
    """In the order of the keys. With no keys there is one group, even of no rows."""
    everything = pd.Series(0, rows.index, dtype=pd.CategoricalDtype([0]))
    inputs = {}
    for measure in measures:
        cells = rows[column(rows, measure.column)]
        is_arithmetic = measure.op in ("sum", "mean", "median")
        is_object = cells.dtype == object and not is_arithmetic
        cells = numbers(cells) if is_arithmetic else cells.astype("str") if is_object else cells
        inputs[f"{measure.op}_{cells.name}"] = measure.op, cells
    table = pd.DataFrame({name: cells for name, (_, cells) in inputs.items()}, index=rows.index)
    groups = table.groupby(list(keys) or everything, dropna=False, observed=bool(keys))
    results = {"count": groups.size()}
    for name, (op, _) in inputs.items():
        # A sum of unknowns is unknown, not zero.
        options = {"min_count": 1} if op == "sum" else {}
        results[name] = getattr(groups[name], "nunique" if op == "distinct" else op)(**options)
    result = pd.DataFrame(results)
    if keys:
        result.index.names = [f"by_{k.name}" if k.name in results else k.name for k in keys]
    return result.reset_index(drop=not keys)


def periods(rows: pd.DataFrame, name: str | None, every: Period, timezone: str) -> pd.Series:
    """The start of each row's period. Days are local, and weeks start on Monday."""
    timed = [str(own) for own, dtype in rows.dtypes.items() if dtype.kind == "M"]
    name = column(rows, name) if name else "observed_at" if "observed_at" in timed else None
    if (name := name or next(iter(timed), None)) not in timed:
        raise BadInput(f"Group by a column of times. Those here are: {', '.join(timed) or 'none'}.")
    times = rows[name].dt.tz_localize("UTC") if rows[name].dt.tz is None else rows[name]
    if every in ("minute", "hour"):
        # In UTC, where no hour comes twice.
        starts = times.dt.tz_convert("UTC").dt.floor("min" if every == "minute" else "h")
        return pd.Series(starts.dt.tz_convert(timezone), name=every)
    days = times.dt.tz_convert(timezone).dt.tz_localize(None).dt.normalize()
    if every != "day":
        days -= pd.to_timedelta(
            days.dt.day_of_week if every == "week" else days.dt.day - 1, unit="D"
        )
    local = days.dt.tz_localize(timezone, np.ones(len(days), bool), nonexistent="shift_forward")
    return pd.Series(local, name=every)
