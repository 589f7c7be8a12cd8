"""The line of an OpenStreetMap trail."""

import itertools
from collections.abc import Iterator

import orjson
from shapely import LineString

from trailtext.errors import BadInput, NotFound, Unavailable
from trailtext.geography.trails import profiles
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.feeds import overpass
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.routefiles.feature import label, line
from trailtext_workers.trails import osm_store
from trailtext_workers.trails.merge import merged
from trailtext_workers.trails.osm_search import MAX_AGE_S, Candidate
from trailtext_workers.trails.packing import pack, unpack

ID_PREFIX = "osm-"
MAX_RELATIONS = 300
_RELATIONS_A_REQUEST = 4
_SIDE_ROLES = ("altern", "variant", "excursion", "approach", "connection", "link", "spur", "bypass")
_FETCH = "[out:json][timeout:60];{kind}(id:{ids});out geom;"


def remember(context: Context, candidate: Candidate) -> None:
    """A group of paths has no ID in OpenStreetMap, so its ref needs its ways to be kept."""
    if candidate.ways:
        osm_store.save(context, f"paths/{candidate.ref}", orjson.dumps(candidate.ways))


def trail(context: Context, ref: str) -> Trail:
    return unpack(osm_store.kept(context, f"lines/{ref}", MAX_AGE_S, lambda: _fetch(context, ref)))


def _fetch(context: Context, ref: str) -> bytes:
    try:
        name, ways = _route(context, int(ref[1:])) if ref[0] == "r" else _paths(context, ref)
        lines = [piece for way in ways for piece in _pieces(way) if not piece.is_empty]
    except (LookupError, TypeError, ValueError, AttributeError, BadInput):
        raise Unavailable("Overpass sent a trail in a form that cannot be read.") from None
    if not lines:
        raise NotFound(f"OpenStreetMap has no line for {name}.")
    return pack(Trail.build(ID_PREFIX + ref, name, overpass.CREDIT, merged(lines)))


def _paths(context: Context, ref: str) -> tuple[str, list[Json]]:
    held = osm_store.load(context, f"paths/{ref}")
    if held is None:
        raise NotFound("There is no such trail. Ask for it by name.")
    ways = list(_elements(context, "way", orjson.loads(held[0])).values())
    if not ways:
        raise Unavailable("Overpass did not send the trail's paths.")
    return _name(ways[0]), ways


def _route(context: Context, root: int) -> tuple[str, list[Json]]:
    """A child relation comes with no geometry, so each generation is fetched in turn."""
    relations: dict[int, Json] = {}
    wanted = [root]
    while wanted:
        if len(relations) + len(wanted) > MAX_RELATIONS:
            raise NotFound("That is a network of routes, not one trail. Name one of them.")
        fetched = _relations(context, wanted)
        relations |= fetched
        children = {int(m["ref"]) for r in fetched.values() for m in _main(r, "relation")}
        wanted = sorted(children - relations.keys())
    usual = next((p.name for p in profiles().values() if p.osm_relation == root), None)
    ways = [way for relation in relations.values() for way in _main(relation, "way")]
    return usual or _name(relations[root]), ways


def _relations(context: Context, ids: list[int]) -> dict[int, Json]:
    """Each is kept for a day, so that a long trail resumes where a failure or a wait left it."""
    held = {i: osm_store.load(context, f"relations/{i}") for i in ids}
    found = {i: orjson.loads(h[0]) for i, h in held.items() if h and h[1] < osm_store.DAY_S}
    missing = [i for i in ids if i not in found]
    for start in range(0, len(missing), _RELATIONS_A_REQUEST):
        batch = missing[start : start + _RELATIONS_A_REQUEST]
        fetched = _elements(context, "relation", batch)
        # A regional server answers an empty 200 for whatever lies outside its area.
        if len(fetched) < len(batch):
            raise Unavailable("Overpass did not send all of the trail.")
        for relation_id, relation in fetched.items():
            osm_store.save(context, f"relations/{relation_id}", orjson.dumps(relation))
        found |= fetched
    return found


def _elements(context: Context, kind: str, ids: list[int]) -> dict[int, Json]:
    ql = _FETCH.format(kind=kind, ids=",".join(map(str, ids)))
    sent = overpass.query(context, ql)
    return {e["id"]: e for e in sent if e["type"] == kind and e["id"] in ids}


def _main(relation: Json, kind: str) -> list[Json]:
    return [
        member
        for member in relation.get("members", [])
        if member["type"] == kind and not any(s in member.get("role", "") for s in _SIDE_ROLES)
    ]


def _pieces(way: Json) -> Iterator[LineString]:
    """A null point is one that the server left out, so the way has a gap there."""
    for present, points in itertools.groupby(way.get("geometry") or [], key=bool):
        if present:
            yield line([(point["lon"], point["lat"]) for point in points])


def _name(element: Json) -> str:
    return label(element.get("tags", {}).get("name", "")) or "the unnamed trail"
