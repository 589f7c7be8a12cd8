"""Which OpenStreetMap trail a name means: a hiking route, or else a group of named paths."""

import hashlib
import math
import re
from collections import defaultdict

import shapely
from pydantic import BaseModel, TypeAdapter

from trailtext.errors import Unavailable
from trailtext.types import BBox, Json
from trailtext_workers.context import Context
from trailtext_workers.feeds import overpass
from trailtext_workers.routefiles.feature import label
from trailtext_workers.trails import osm_store
from trailtext_workers.trails.names import essence, words

MAX_AGE_S = 30 * osm_store.DAY_S
NEAR_DEGREES = 1.0
_SAME_TRAIL_DEGREES = 0.03
"""Paths of one name within about two miles of each other are one trail."""
_NORTH_AMERICA: BBox = (-170, 14, -52, 72)
_PATH = '[highway~"^(path|footway|track|bridleway|cycleway|steps)$"]'
_SPELLINGS = {"mount": r"(Mount|Mt\.?)", "mountain": r"(Mountain|Mtn\.?)"}


class Candidate(BaseModel):
    ref: str
    """`r` and a relation's ID, or `w` and the lowest ID of its ways."""
    name: str
    other_names: list[str] = []
    bbox: BBox | None = None
    """None for a relation that holds only other relations."""
    ways: list[int] = []


_CANDIDATES = TypeAdapter(list[Candidate])


def search(context: Context, name: str, near: BBox | None) -> list[Candidate]:
    """The best fits, nearest first. More than one means that the name is ambiguous."""
    pattern = overpass.quoted(_pattern(name))
    routes = f'rel[route~"^(hiking|foot)$"][name~{pattern},i];out tags bb;'
    found = _named(_ask(context, routes), name)
    if near and not _within(found, near):
        # Whole degrees keep the sender's position to ourselves, and let neighbours share an answer.
        west, south, east, north = _widened(near)
        if 0 < (east - west) * (north - south) <= 25:
            paths = f"way{_PATH}[name~{pattern},i]({south},{west},{north},{east});out tags bb;"
            found = _named(found + _ask(context, paths), name)
    if not any(_is_called(candidate, name) for candidate in found):
        # A pattern over the whole world's paths would time out, but exact names are indexed.
        exact = "".join(f"way[name={overpass.quoted(s)}]{_PATH};" for s in _spellings(name))
        found = _named(found + _ask(context, f"({exact});out tags bb;"), name)
    if near and not _within(found, near):
        # A different name in a different place is a different trail.
        found = [candidate for candidate in found if _is_called(candidate, name)]
    found = (near and _within(found, near)) or _within(found, _NORTH_AMERICA) or found
    return sorted(found, key=lambda candidate: (_degrees_from(candidate, near), candidate.ref))


def _ask(context: Context, ql: str) -> list[Candidate]:
    def fetch() -> bytes:
        try:
            found = _candidates(overpass.query(context, ql))
        except (LookupError, TypeError, ValueError, AttributeError):
            raise Unavailable("Overpass sent trails in a form that cannot be read.") from None
        return _CANDIDATES.dump_json(found) if found else b""

    key = "search/" + hashlib.sha256(ql.encode()).hexdigest()[:32]
    return _CANDIDATES.validate_json(osm_store.kept(context, key, MAX_AGE_S, fetch) or b"[]")


def _typed(name: str) -> list[str]:
    """The name's own words, less a leading "the" and a closing "trail"."""
    typed = label(name).lower().replace("’", "'").split()
    typed = typed[typed[:1] == ["the"] :]
    return typed[:-1] if len(typed) > 1 and words(typed[-1]) == ("trail",) else typed


def _pattern(name: str) -> str:
    """Mappers and texters disagree about hyphens, apostrophes and "Mt"."""
    parts = []
    for word in re.split("[ -]+", " ".join(_typed(name))):
        plain = re.sub(r"(?<=\w)'?s$", "('|’)?s", overpass.literal(word))
        parts.append(_SPELLINGS.get("".join(words(word)), plain))
    return "[ -]+".join(parts)


def _spellings(name: str) -> list[str]:
    small = ("of", "the", "to", "and", "de", "la")
    stem = " ".join(word if word in small else word.capitalize() for word in _typed(name))
    return sorted({label(name), stem, f"{stem} Trail"} - {label(name).lower()})


def _candidates(elements: list[Json]) -> list[Candidate]:
    found = []
    paths: dict[tuple[str, ...], list[Json]] = defaultdict(list)
    for element in elements:
        tags = element.get("tags", {})
        if "name" in tags and element["type"] == "relation":
            others = [tags[key] for key in ("alt_name", "short_name", "name:en") if key in tags]
            ref, name = f"r{int(element['id'])}", label(tags["name"])
            found.append(Candidate(ref=ref, name=name, other_names=others, bbox=_bbox(element)))
        elif "name" in tags and element["type"] == "way" and "bounds" in element:
            paths[essence(tags["name"])].append(element)
    return found + [group for ways in paths.values() for group in _groups(ways)]


def _groups(ways: list[Json]) -> list[Candidate]:
    boxes = [shapely.MultiPoint([b[:2], b[2:]]).envelope for way in ways if (b := _bbox(way))]
    reach = shapely.buffer(boxes, _SAME_TRAIL_DEGREES / 2, quad_segs=1)
    tree = shapely.STRtree(boxes)
    groups = []
    for area in shapely.get_parts(shapely.union_all(reach)):
        members = sorted(tree.query(area, "intersects"), key=lambda i: ways[i]["id"])
        first = ways[members[0]]
        groups.append(
            Candidate(
                ref=f"w{int(first['id'])}",
                name=label(first["tags"]["name"]),
                bbox=shapely.GeometryCollection([boxes[i] for i in members]).bounds,
                ways=[ways[i]["id"] for i in members],
            )
        )
    return groups


def _bbox(element: Json) -> BBox | None:
    box = element.get("bounds")
    return (box["minlon"], box["minlat"], box["maxlon"], box["maxlat"]) if box else None


def _is_called(candidate: Candidate, name: str) -> bool:
    return essence(name) in map(essence, [candidate.name, *candidate.other_names])


def _named(candidates: list[Candidate], name: str) -> list[Candidate]:
    """Those with just this name, or else those whose names hold its words."""
    unique = list({candidate.ref: candidate for candidate in candidates}.values())
    wanted = f" {' '.join(essence(name))} "
    return [c for c in unique if _is_called(c, name)] or [
        c for c in unique if wanted in f" {' '.join(essence(c.name))} "
    ]


def _widened(near: BBox) -> tuple[int, int, int, int]:
    west, south = (math.floor(edge - NEAR_DEGREES / 2) for edge in near[:2])
    east, north = (math.ceil(edge + NEAR_DEGREES / 2) for edge in near[2:])
    return max(west, -180), max(south, -90), min(east, 180), min(north, 90)


def _degrees_from(candidate: Candidate, near: BBox | None) -> float:
    if near is None or candidate.bbox is None:
        return 0
    west, south, east, north = candidate.bbox
    return math.hypot(
        max(west - near[2], near[0] - east, 0), max(south - near[3], near[1] - north, 0)
    )


def _within(candidates: list[Candidate], near: BBox) -> list[Candidate]:
    return [c for c in candidates if _degrees_from(c, near) <= NEAR_DEGREES]
