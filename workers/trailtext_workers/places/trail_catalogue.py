"""Every trail by name or ID: the operator's own, long trails with markers, and OpenStreetMap's."""

import contextlib
import re
import time
from collections.abc import Iterator
from dataclasses import replace

from trailtext.errors import Misconfigured, NotFound, Pending, TrailtextError, Unavailable
from trailtext.geography.trails import TrailProfile, home_trail, profile_named, profiles
from trailtext.locales import words
from trailtext.types import BBox
from trailtext_workers.context import Context
from trailtext_workers.feeds import long_trails, snapshots
from trailtext_workers.geometry.trail import RoadCrossing, Trail
from trailtext_workers.places.choice import MOST_CHOICES, ask_which
from trailtext_workers.places.fetched import already_fetched
from trailtext_workers.places.gazetteer import landmark_near
from trailtext_workers.routefiles.feature import label
from trailtext_workers.trails import osm, uploads
from trailtext_workers.trails.names import essence
from trailtext_workers.trails.osm_search import Candidate, search

OSM_ID = re.compile(rf"\b{osm.ID_PREFIX}([rw]\d{{1,12}})\b", re.IGNORECASE)
"""Ends each choice between trails, so that the choice means one trail wherever it is used."""
_HELD_TRAILS = 8
_HELD_S = 3600
_SLACK_DEGREES = 0.02


def by_id(context: Context, trail_id: str) -> Trail:
    """Raises `Pending` while a long trail is first fetched, and `Unavailable` if that fails."""
    if profile := profiles().get(trail_id):
        return _long(context, profile)
    chosen = OSM_ID.fullmatch(trail_id)
    return _held(context, chosen[1].lower()) if chosen else uploads.load(context, trail_id)


def by_name(context: Context, name: str, near: BBox | None, answer: str | None = None) -> Trail:
    """`near`, or the sender's `answer` to a question, settles which of several is meant."""
    if chosen := OSM_ID.search(answer or name):
        return by_id(context, chosen[0])
    if own := uploads.named(context, name):
        return uploads.load(context, own)
    if profile := profile_named(name) or profile_named(f"{name} trail"):
        return of_profile(context, profile)
    candidates = search(context, name, near) if len("".join(essence(name))) >= 3 else []
    if not candidates:
        message = f"OpenStreetMap has no trail called {label(name)!r}. Try a nearby place."
        raise NotFound(message).told_as(words("place.no_trail"))
    for candidate in candidates[:MOST_CHOICES]:
        osm.remember(context, candidate)
    if len(candidates) > 1:
        offered = candidates[:MOST_CHOICES]
        raise ask_which(
            f"{len(candidates)} trails fit that name. Choose one, or name a place near it.",
            [f"{_described(one)} ({osm.ID_PREFIX}{one.ref})" for one in offered],
            [_described(one) for one in offered],
        )
    return _held(context, candidates[0].ref)


def of_profile(context: Context, profile: TrailProfile) -> Trail:
    """The operator's own copy of a long trail takes its place."""
    own = next(filter(None, (uploads.named(context, name) for name in profile.names)), None)
    return by_id(context, own or profile.id)


def profile_of(trail: Trail) -> TrailProfile:
    """A trail that has none of its own gets an empty one."""
    return profiles().get(trail.id) or TrailProfile(id=trail.id, name=trail.name)


def conversations_trail_id(context: Context) -> str | None:
    last = context.hints.place
    return last.stretch.trail_id if last and last.stretch else context.hints.trail_id


def usual(context: Context) -> Trail:
    """The trail that a bare mile means."""
    if trail_id := conversations_trail_id(context):
        with contextlib.suppress(NotFound):
            return by_id(context, trail_id)
    return home(context)


def home(context: Context) -> Trail:
    try:
        uploads = context.runtime.tables.trails.scan()
        return of_profile(context, home_trail(context.settings.home_trail, uploads))
    except Misconfigured as fault:
        raise Unavailable(str(fault)) from None


def passing(context: Context, lon: float, lat: float) -> Iterator[Trail]:
    """Trails to hand that may pass this point, the conversation's first. Never waits or fails."""
    feeds = long_trails.FEEDS
    ids = [trail_id for trail_id, feed in feeds.items() if already_fetched(context, [feed])]
    for record in uploads.records(context):
        west, south, east, north = record.bbox
        if max(west - lon, lon - east, south - lat, lat - north) < _SLACK_DEGREES:
            ids.insert(0, record.id)
    first = (conversations_trail_id(context), context.settings.home_trail.lower())
    for trail_id in sorted(ids, key=lambda one: (one != first[0], one != first[1])):
        with contextlib.suppress(TrailtextError, Pending):
            yield by_id(context, trail_id)


def _long(context: Context, profile: TrailProfile) -> Trail:
    feed = long_trails.FEEDS.get(profile.id)
    if feed is None:
        return _held(context, f"r{profile.osm_relation}")
    snapshot = snapshots.read(context, feed)
    return context.cached(
        f"trail:{profile.id}",
        snapshot.version,
        lambda: _with_crossings(long_trails.unpack(profile, snapshot.frame), profile),
    )


def _with_crossings(trail: Trail, profile: TrailProfile) -> Trail:
    crossings = []
    for mark in profile.landmarks:
        if mark.road and mark.mile is not None:
            around = trail.between(mark.mile - 30, mark.mile + 30)
            mile, off_m = around.nearest(mark.lon, mark.lat)
            if off_m <= 2 * mark.precision_m:
                crossings.append(RoadCrossing(mark.road, round(mile, 1), mark.name))
    return replace(trail, crossings=tuple(sorted(crossings, key=lambda crossing: crossing.mile)))


def _held(context: Context, ref: str) -> Trail:
    """The process keeps its last few trails, for up to an hour."""
    version = (ref, time.time() // _HELD_S)
    return context.cached("osm", version, lambda: osm.trail(context, ref), _HELD_TRAILS)


def _described(candidate: Candidate) -> str:
    town = None
    if box := candidate.bbox:
        town = landmark_near((box[0] + box[2]) / 2, (box[1] + box[3]) / 2, on_trail=False)
    return f"{candidate.name} near {town}" if town else candidate.name
