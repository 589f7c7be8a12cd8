"""The stretch of trail that someone could have walked."""

from trailtext.errors import BadInput
from trailtext_workers.analysis.sightings import Walker
from trailtext_workers.places.locate import along
from trailtext_workers.places.located import Located

ASSUMED_PACE = (15.0, 25.0)
"""Miles a day, for a long-distance hiker."""


def reachable(
    located: Located, walker: Walker | None, miles_per_day: float | None, days: float | None
) -> tuple[Located, tuple[float, float] | None]:
    """The stretch from the start to the far end, and the miles that could have been reached.

    At a given pace that is all of the stretch, as anyone can stop early. With no heading it runs
    both ways. A place that is a stretch already is returned as it is.
    """
    stretch, trail = located.place.stretch, located.trail
    if stretch is None or trail is None:
        raise BadInput('A pace or days needs a trail mile as the location, like "PCT mile 1656".')
    if stretch.from_mile != stretch.to_mile:
        return located, None
    start = stretch.from_mile
    least, most = (
        pace * (days or 1) for pace in ((0, miles_per_day) if miles_per_day else ASSUMED_PACE)
    )
    offsets = (least * walker.sign, most * walker.sign) if walker else (-most, most)
    near, far = (
        round(min(max(start + offset, trail.first_mile), trail.last_mile), 1) for offset in offsets
    )
    stretch_walked = along(trail, min(start, near, far), max(start, near, far), stretch.heading)
    return stretch_walked, (min(near, far), max(near, far))
