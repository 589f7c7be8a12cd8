"""The biggest fires in range of a place, and the nearest one when there is none in range."""

import contextlib
from collections.abc import Sequence

from trailtext.errors import Pending, TrailtextError
from trailtext.hazards import WILDFIRE
from trailtext.queries.hazard import Hazard
from trailtext.records.base import now
from trailtext_workers.analysis import current
from trailtext_workers.analysis.hazards import hazard_of
from trailtext_workers.analysis.reported import number, reported
from trailtext_workers.analysis.sightings import Sighting, Walker, sight
from trailtext_workers.context import Context
from trailtext_workers.places.located import Located

MOST_BIGGEST = 3
_RINGS_MILES = (100, 300)
"""Searched in turn, so that a fire in the next county spares measuring the whole West."""


def biggest(
    sightings: Sequence[Sighting],
    located: Located,
    walker: Walker | None,
    measured: Sequence[Hazard],
) -> list[Hazard]:
    """Largest first. Those among `measured` are not measured again."""
    known = {hazard.id: hazard for hazard in measured if hazard.is_fire}
    sizes = {s: number(s, "acres") or 0 for s in sightings if s.kind == WILDFIRE.name}
    largest = sorted(sizes, key=lambda s: -sizes[s])[:MOST_BIGGEST]
    return [known.get(s.id) or hazard_of(s, located, walker) for s in largest if sizes[s]]


def nearest_beyond(
    context: Context, sightings: Sequence[Sighting], located: Located, walker: Walker | None
) -> Hazard | None:
    """None if an active wildfire is in range, or if a feed's outage might hide a nearer one."""
    if _first_active(sightings):
        return None
    with contextlib.suppress(TrailtextError, Pending):
        for miles in _RINGS_MILES:
            found = current.fires(context, located, miles)
            if any(gap.reason == "unavailable" for gap in found.missing):
                return None
            if nearest := _first_active(sight(found.frame, located, miles)):
                return hazard_of(nearest, located, walker)
    return None


def _first_active(sightings: Sequence[Sighting]) -> Sighting | None:
    at, fires = now(), (s for s in sightings if s.kind == WILDFIRE.name)
    return next((s for s in fires if reported(s).is_active_wildfire(at)), None)
