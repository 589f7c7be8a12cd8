"""The rows that meet a condition. A null meets only `missing` and `!=`."""

import math
import operator
import re
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import pandas as pd

from trailtext.errors import BadInput
from trailtext.sources.summary import Condition, Scalar
from trailtext_workers.datasets.inputs import column

_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NUMERAL = re.compile(r"[+-]?\d*\.?\d+")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def meeting(rows: pd.DataFrame, condition: Condition, timezone: str) -> pd.Series:
    cells, op = rows[column(rows, condition.column)], condition.op
    if op in ("missing", "present"):
        return cells.isna() if op == "missing" else cells.notna()
    given = condition.value if isinstance(condition.value, list) else [condition.value]
    values = [value for value in given if value is not None]
    if op == "contains":
        return _held(_text(cells).str.contains(_word(values[0]), regex=False))
    cells, wanted = _alike(cells, values, op in _ORDERS, timezone)
    if op in _ORDERS:
        return _held(_ORDERS[op](cells, wanted[0]))
    is_equal = _held(cells.isin(wanted))
    return ~is_equal if op == "!=" else is_equal


def numbers(cells: pd.Series) -> pd.Series:
    """A source may give numbers as text."""
    if cells.dtype.kind in "iufb":
        return cells
    parsed = pd.to_numeric(cells.astype("str"), errors="coerce")
    if cells.notna().any() and parsed.isna().all():
        raise BadInput(f"{cells.name} does not hold numbers.")
    return parsed


def _alike(
    cells: pd.Series, values: list[Scalar], is_ordered: bool, timezone: str
) -> tuple[pd.Series, list[Any]]:
    """The cells and the values, in one type."""
    kind = "b" if pd.api.types.infer_dtype(cells) == "boolean" else cells.dtype.kind
    try:
        if kind == "M":
            return cells, [_moment(value, cells, timezone) for value in values]
        if kind == "b":
            return cells, [_TRUTHS[_word(value)] for value in values]
        if kind in "iuf" or (is_ordered and _NUMERAL.fullmatch(str(values[0]).strip())):
            return numbers(cells), [_number(value) for value in values]
    except (ValueError, KeyError, OverflowError):
        holds = {"M": "times: give ISO 8601", "b": "true or false"}.get(kind, "numbers")
        raise BadInput(f"{cells.name} holds {holds}.") from None
    return _text(cells), [_word(value) for value in values]


def _number(value: Scalar) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError
    return int(value) if str(value).strip().lstrip("+-").isdecimal() else number


def _moment(value: Scalar, cells: pd.Series, timezone: str) -> pd.Timestamp:
    """A time with no offset is local to the dataset's place."""
    if not isinstance(value, str) or not value.strip()[:4].isdecimal():
        raise ValueError
    moment = pd.Timestamp(value)
    if cells.dt.tz is None:
        return moment.tz_localize(None)
    if moment.tz is None:
        moment = moment.tz_localize(timezone, ambiguous=True, nonexistent=timedelta(hours=1))
    return moment.tz_convert(cells.dt.tz)


def _text(cells: pd.Series) -> pd.Series:
    return cells.astype("str").str.strip().str.lower()


def _word(value: Scalar) -> str:
    is_whole = isinstance(value, float) and value.is_integer()
    return str(int(value) if is_whole else value).strip().lower()


def _held(truths: pd.Series) -> pd.Series:
    return truths.fillna(False).astype(bool)
