"""A table's cells as plain values that JSON can carry."""

import math
from collections.abc import Iterator
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from trailtext.types import Json


def value_columns(frame: pd.DataFrame) -> list[str]:
    """All but the geometry."""
    return [str(name) for name, dtype in frame.dtypes.items() if dtype.name != "geometry"]


def records(frame: pd.DataFrame) -> Iterator[Json]:
    """Each row without its geometry."""
    columns = {name: frame[name].tolist() for name in value_columns(frame)}
    for row in range(len(frame)):
        yield {name: plain(cells[row]) for name, cells in columns.items()}


def plain(cell: Any) -> Any:
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return None
    match cell:
        case str() | int():
            return cell
        case float():
            return float(cell) if math.isfinite(cell) else None
        case date():
            return cell.isoformat().replace("+00:00", "Z")
        case np.generic():
            return plain(cell.item())
        case list() | tuple() | np.ndarray():
            return [plain(item) for item in cell]
        case dict():
            return {str(name): plain(item) for name, item in cell.items()}
    return str(cell)
