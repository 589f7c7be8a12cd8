"""Which fire, and which evacuation notice, to tell first.

The score orders a reply; it is no forecast, and is never shown.
"""

import math
from collections.abc import Iterable
from datetime import datetime

from trailtext.hazards import PLANNED_BURN
from trailtext.queries.hazard import ENDED_LEVELS, LEVELS, Hazard

_UNKNOWN_ACRES = 10
"""A fire whose size is not reported is not assumed to be tiny."""


def threat(fire: Hazard, now: datetime) -> tuple[int, float]:
    """A sort key: the most threatening fire is the least.

    Active fires come before long-contained ones, and old reports last. Within each group the
    distance is divided by a weight, so a 14,000-acre fire ranks with a half-acre one that is
    about a quarter as far away.
    """
    group = 2 if fire.is_old_report(now) else 1 if fire.is_long_contained(now) else 0
    return group, (fire.miles + 1) / _weight(fire)


def by_threat(fires: Iterable[Hazard], now: datetime) -> list[Hazard]:
    return sorted(fires, key=lambda fire: threat(fire, now))


def urgency(notice: Hazard) -> tuple[bool, bool, bool, int, float]:
    """A sort key for evacuation notices: those that cover the place, then by level and distance.

    One that is no longer listed follows its like, and those that have ended come last.
    """
    level, is_unlisted = notice.level or "other", notice.unlisted_at is not None
    return level in ENDED_LEVELS, notice.miles > 0, is_unlisted, LEVELS.index(level), notice.miles


def precedence(message: Hazard) -> tuple[float, bool, float]:
    """A sort key for official messages: the nearest, then an outline before a county, then the
    newest.
    """
    sent_s = message.observed_at.timestamp() if message.observed_at else math.inf
    return message.miles, message.part_of is not None, -sent_s


def _weight(fire: Hazard) -> float:
    acres = _UNKNOWN_ACRES if fire.acres is None else max(fire.acres, 0)
    weight = 1 + math.log10(1 + acres)
    weight *= 1 - 0.7 * min(max(fire.contained or 0, 0), 100) / 100
    if fire.new:
        weight *= 1.25
    elif fire.previous and (before := fire.previous.acres) and acres > before:
        weight *= 1 + min(acres / before - 1, 1) / 2
    if fire.miles_ahead is not None and fire.miles > 1:
        # A walker is leaving a fire that is behind, and will be stopped by one on the trail.
        weight *= 0.4 if fire.miles_ahead < 0 else 2 if fire.crosses_miles else 1
    if fire.kind == PLANNED_BURN.name:
        weight *= 0.25
    if fire.unlisted_at:
        weight *= 0.5
    return weight
