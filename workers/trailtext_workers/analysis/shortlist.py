"""Which of the hazards in range a short answer should name."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

import numpy as np
import shapely

from trailtext import hazards
from trailtext.hazards import FIRE_KINDS, MESSAGE, ORDER, WILDFIRE
from trailtext.hazards.kind import DEFAULT_RANK
from trailtext.hazards.threat import precedence, threat, urgency
from trailtext.records.base import now
from trailtext_workers.analysis.course import course_of
from trailtext_workers.analysis.reported import number, reported
from trailtext_workers.analysis.sightings import Sighting, Walker

_RANKS = {kind.name: kind.rank for kind in hazards.BUILT_IN}


def shortlist(sightings: Sequence[Sighting], limit: int, walker: Walker | None) -> list[Sighting]:
    """The ones that matter most, in that order. Fires take turns with all other kinds together."""
    # Everything inside a region is at 0 miles. Of those, the worst and largest come first.
    sizes = {s: shapely.area(s.shapes).sum() for s in sightings if s.miles == 0}
    nearest = sorted(
        sightings, key=lambda s: (s.miles, -(number(s, "severity") or 0), -sizes.get(s, 0))
    )
    ranked = (
        _fires([s for s in nearest if s.kind in FIRE_KINDS], limit, walker),
        _others([s for s in nearest if s.kind not in FIRE_KINDS], limit, walker),
    )
    return list(dict.fromkeys(_in_turn(*ranked)))[:limit]


def _fires(nearest: list[Sighting], limit: int, walker: Walker | None) -> list[Sighting]:
    """The most threatening lead, and the nearest wildfire is never left out."""
    at = now()
    worst = sorted(nearest, key=lambda s: threat(reported(s), at))
    closest = [s for s in nearest if s.kind == WILDFIRE.name][:1]
    return _ranked(worst, worst[:1] + closest, limit, walker)


def _others(nearest: list[Sighting], limit: int, walker: Walker | None) -> list[Sighting]:
    """One of each kind leads: the most urgent evacuation notice, and otherwise the nearest."""
    orders = sorted(
        (s for s in nearest if s.kind == ORDER.name), key=lambda s: urgency(reported(s))
    )
    rest = sorted((s for s in nearest if s.kind != ORDER.name), key=lambda s: not s.is_listed)
    quoted = [s for s in rest if s.kind == MESSAGE.name]
    rest = list(dict.fromkeys(sorted(quoted, key=lambda s: precedence(reported(s))) + rest))
    firsts = {s.kind: s for s in reversed(orders + rest)}
    leaders = sorted(firsts.values(), key=lambda s: _RANKS.get(s.kind, DEFAULT_RANK))
    return _ranked(_in_turn(orders, rest), leaders, limit, walker)


def _ranked(
    everything: list[Sighting], leaders: list[Sighting], limit: int, walker: Walker | None
) -> list[Sighting]:
    """The first leader, whatever blocks the way, the other leaders, then the rest in turn with
    those that are ahead.
    """
    blocking: list[Sighting] = []
    ahead: list[Sighting] = []
    # Half a mile off the trail weighs as much as five miles farther on.
    for s in sorted(everything, key=lambda s: s.miles / 10 + s.miles_off_route):
        if walker is None or s.miles_off_route == np.inf:
            break
        is_close = s.miles_off_route < 0.1
        if len(blocking) < limit and (is_close or len(ahead) < limit):
            approach = course_of(walker.trail).approach(s.shapes)
            if walker.miles_until(approach) >= 0:
                (blocking if approach.runs else ahead).append(s)
    return list(dict.fromkeys([*leaders[:1], *blocking, *leaders, *_in_turn(everything, ahead)]))


def _in_turn(*lists: Iterable[Sighting]) -> list[Sighting]:
    return [s for turn in zip_longest(*lists) for s in turn if s is not None]
