"""nearest_towns: from a place, a trail, or a fire given by name."""

import contextlib
import re

import numpy as np

from trailtext.errors import NotCovered, NotFound, Unavailable
from trailtext.geography.names import key_of
from trailtext.queries.towns import NearbyTown, NearestTowns, Towns
from trailtext_workers.analysis.course import course_of
from trailtext_workers.analysis.towns import TownGap, towns_near
from trailtext_workers.context import Context
from trailtext_workers.geometry.geodesy import bounds_of, compass, tenths
from trailtext_workers.places import gazetteer
from trailtext_workers.places.locate import at_point
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import resolve
from trailtext_workers.queries.fire_names import ListedFire, current_fire, fire_in_view

COUNT = 5
_FIRE_WORD = re.compile(r"(?i)\b(?:(?:wild)?fire|incendio|fuego)\b")


def answer(query: NearestTowns, context: Context) -> Towns:
    located = _locate(context, query.location)
    if not (gaps := towns_near(located.shape, COUNT)):
        raise NotCovered("No town is listed within 500 miles of there.")
    return Towns(place=located.place, towns=[_town(gap, located) for gap in gaps])


def _locate(context: Context, text: str) -> Located:
    says_fire = bool(_FIRE_WORD.search(text))
    if fire := fire_in_view(context, text, exact=not says_fire):
        return _fire_as_place(context, fire)
    # Angel Fire is a town, but the town of Pioneer is no stand-in for the Pioneer Fire.
    if says_fire and not gazetteer.lookup(key_of(re.sub(r",.*| [A-Za-z]{2}$", "", text))):
        return _fire_as_place(context, current_fire(context, text))
    try:
        return resolve(context, text)
    except NotFound:
        with contextlib.suppress(NotFound, Unavailable):
            return _fire_as_place(context, current_fire(context, text))
        raise


def _fire_as_place(context: Context, fire: ListedFire) -> Located:
    shape, position = fire.shape, fire.position
    place = at_point(context, fire.title, position.lon, position.lat).place
    whole = {"bbox": bounds_of(shape), "near": None, "stretch": None}
    return Located(place.model_copy(update=whole), shape)


def _town(gap: TownGap, located: Located) -> NearbyTown:
    town, trail = gap.town, located.trail if located.place.kind == "trail" else None
    return NearbyTown(
        name=town.name,
        state=town.state,
        miles=tenths(gap.miles),
        direction=compass(gap.start, np.array([town.lon, town.lat])) if gap.miles else None,
        trail_mile=round(course_of(trail).mile_at(gap.start), 1) if trail else None,
    )
