"""Which news goes first, and which the daily cap may never hold back."""

from typing import NamedTuple

import numpy as np

from trailtext.hazards import ORDER, WatchRule
from trailtext_workers.watches.outlook import HazardScan

_ROUNDING_MILES = 0.05
_GO_NOW, _CLOSE, _ROUTINE = range(3)


class Priority(NamedTuple):
    """Lower goes first."""

    tier: int
    rank: int
    mildness: float
    """Its severity, negated."""

    @property
    def is_urgent(self) -> bool:
        return self.tier != _ROUTINE


def priority(outlook: HazardScan, row: int, miles: float) -> Priority:
    kind = outlook.kinds[outlook.board.value("kind", row)]
    mildness = -float(np.nan_to_num(outlook.board.value("severity", row)))
    if _is_instruction(outlook, row):
        return Priority(_GO_NOW, kind.rank, mildness)
    urgent_miles = (kind.watch or WatchRule()).urgent_miles
    is_close = urgent_miles is not None and miles <= urgent_miles + _ROUNDING_MILES
    return Priority(_CLOSE if is_close else _ROUTINE, kind.rank, mildness)


def is_assumed_known(outlook: HazardScan, row: int) -> bool:
    """Whether a hazard that is there when a watch starts can be left untold."""
    rule = outlook.kinds[outlook.board.value("kind", row)].watch or WatchRule()
    return not (rule.tells_existing or _is_instruction(outlook, row))


def _is_instruction(outlook: HazardScan, row: int) -> bool:
    """An order to go or to shelter."""
    kind, level = (outlook.board.value(column, row) for column in ("kind", "level"))
    return bool(kind == ORDER.name and level in ("order", "shelter"))
