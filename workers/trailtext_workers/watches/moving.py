"""Keeping "the next 50 miles" ahead of a hiker."""

import contextlib

from trailtext.errors import Pending, TrailtextError
from trailtext.records.conversation import Conversation
from trailtext.records.place import Stretch
from trailtext.records.watch import Watch
from trailtext.types import METRES_PER_MILE, Heading
from trailtext_workers.context import Context
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places.coverage import jurisdictions
from trailtext_workers.places.locate import along
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import rebuild
from trailtext_workers.watches.topics import subscribe

_OFF_TRAIL_MILES = 15
"""A position farther off than a resupply town is not about this walk."""


def ahead_of(trail: Trail, mile: float, heading: Heading | None, miles: float) -> Located:
    """With no heading, either way could be ahead."""
    back = 0 if heading == "northbound" else miles
    forth = 0 if heading == "southbound" else miles
    return along(trail, mile - back, mile + forth, heading)


def follow(context: Context, watch: Watch, reader: Conversation) -> Watch:
    """The watch, moved if its owner has given a new position on its trail."""
    times = [reader.place_at, reader.position.at if reader.position else None]
    latest = max(filter(None, times), default=watch.moved_at)
    if not watch.ahead_miles or not watch.place.stretch or latest <= watch.moved_at:
        return watch
    with contextlib.suppress(TrailtextError, Pending):
        trail = rebuild(context, watch.place).trail
        if trail and (moved := _moved(trail, watch, watch.place.stretch, reader)):
            with contextlib.suppress(Pending):
                subscribe(context, moved, watch.radius_miles)
            fields = {"place": moved.place, "codes": sorted(jurisdictions(moved))}
            return context.runtime.tables.watches.set(watch.id, moved_at=latest, **fields) or watch
    return watch


def _moved(trail: Trail, watch: Watch, old: Stretch, reader: Conversation) -> Located | None:
    fix, place, miles = reader.position, reader.place, watch.ahead_miles or 0
    is_named = reader.place_at is not None and reader.place_at > watch.moved_at
    named = place.stretch if place and place.kind == "point" and is_named else None
    named = named if named and named.trail_id == old.trail_id else None
    heading = (named and named.heading) or old.heading
    is_latest = fix and not (named and named.heading and (reader.place_at or fix.at) > fix.at)
    if fix and is_latest and fix.at > watch.moved_at:
        mile = trail.mile_within(fix.lon, fix.lat, _OFF_TRAIL_MILES * METRES_PER_MILE)
        if mile is not None:
            return ahead_of(trail, mile, heading, miles)
    if named and named.heading:
        return ahead_of(trail, named.from_mile, heading, miles)
    if named and old.from_mile <= named.from_mile <= old.to_mile:
        # A bare mile may be where they are or only what they ask about, so cover both.
        onward = ahead_of(trail, named.from_mile, heading, miles).place.stretch or old
        low, high = min(old.from_mile, onward.from_mile), max(old.to_mile, onward.to_mile)
        return along(trail, low, high, heading)
    return None
