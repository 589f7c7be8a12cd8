"""Every trail but the PCT, by name or ID: the operator's own, then OpenStreetMap's."""

import re
import time

from trailtext.errors import Ambiguous, NotFound
from trailtext.types import BBox
from trailtext_workers.context import Context
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places.gazetteer import landmark_near
from trailtext_workers.routefiles.feature import label
from trailtext_workers.trails import osm, uploads
from trailtext_workers.trails.known import known
from trailtext_workers.trails.names import essence
from trailtext_workers.trails.osm_search import Candidate, search

MAX_CHOICES = 4
OSM_ID = re.compile(rf"\b{osm.ID_PREFIX}([rw]\d{{1,12}})\b", re.IGNORECASE)
"""Ends each choice between trails, so that the choice means one trail wherever it is used."""
_HELD_TRAILS = 8
_HELD_S = 3600


def uploaded(context: Context, text: str) -> tuple[Trail, str] | None:
    """The operator's trail whose name or alias the text holds, and the rest of the text."""
    found = uploads.find(context, text)
    return found and (uploads.load(context, found[0]), found[1])


def from_osm(context: Context, name: str, near: BBox | None) -> Trail:
    """`near` settles which of several trails of one name is meant."""
    if chosen := OSM_ID.search(name):
        return by_id(context, chosen[0].lower())
    if long_trail := known(name):
        own = uploaded(context, long_trail.name)
        return own[0] if own and not own[1] else _held(context, f"r{long_trail.relation}")
    candidates = search(context, name, near) if len("".join(essence(name))) >= 3 else []
    if not candidates:
        raise NotFound(f"OpenStreetMap has no trail called {label(name)!r}. Try a nearby place.")
    for candidate in candidates[:MAX_CHOICES]:
        osm.remember(context, candidate)
    if len(candidates) > 1:
        raise Ambiguous(
            f"{len(candidates)} trails fit that name. Choose one, or name a place near it.",
            [_choice(candidate) for candidate in candidates[:MAX_CHOICES]],
        )
    return _held(context, candidates[0].ref)


def by_id(context: Context, trail_id: str) -> Trail:
    chosen = OSM_ID.fullmatch(trail_id)
    return _held(context, chosen[1]) if chosen else uploads.load(context, trail_id)


def _held(context: Context, ref: str) -> Trail:
    """The process keeps its last few trails, for up to an hour."""
    version = (ref, time.time() // _HELD_S)
    return context.cached("osm", version, lambda: osm.trail(context, ref), _HELD_TRAILS)


def _choice(candidate: Candidate) -> str:
    town = None
    if box := candidate.bbox:
        town = landmark_near((box[0] + box[2]) / 2, (box[1] + box[3]) / 2, on_trail=False)
    where = f" near {town}" if town else ""
    return f"{candidate.name}{where} ({osm.ID_PREFIX}{candidate.ref})"
