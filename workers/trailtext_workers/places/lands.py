"""Wildernesses, parks and forests by name, from the feeds of their outlines."""

import contextlib
import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import shapely

from trailtext.errors import Pending, Unavailable
from trailtext.geography.names import key_of
from trailtext_workers.context import Context
from trailtext_workers.feeds import lands, snapshots
from trailtext_workers.feeds.snapshots import Snapshot
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places.coverage import state_at
from trailtext_workers.places.fetched import already_fetched
from trailtext_workers.places.regions import REGION_WEIGHT

_DESIGNATION = re.compile(
    r"(.+?) (?:national (?:\w+ )*?"
    r"(forest|park|monument|preserve|seashore|lakeshore|area|grassland)s?"
    r"(?: (?:and|&) preserve)?|(wilderness)(?: area)?)",
    re.I,
)
_SHORT_NAME_WEIGHTS = {"park": 30_000, "wilderness": 5_000}
"""How much a name without its designation counts. Many forests share theirs with a town."""
_OTHER_SHORT_NAME_WEIGHT = 1_000
_SEPARATE_DEGREES = 2
"""Parts of one name that lie farther apart are separate places."""


def lands_by_key(context: Context) -> dict[str, list[Entry]]:
    """Those that have been fetched."""
    fetched = already_fetched(context, lands.FEEDS)
    return context.cached("lands", tuple(s.version for s in fetched), lambda: _index(fetched))


def request_outlines(context: Context, entry: Entry) -> None:
    """Start to fetch the agencies' outlines once a rough one is used. Never waits for them."""
    if _DESIGNATION.fullmatch(entry.name):
        with contextlib.suppress(Pending, Unavailable):
            snapshots.gather(context, lands.FEEDS)


def _index(fetched: list[Snapshot]) -> dict[str, list[Entry]]:
    parts: dict[str, list[shapely.Geometry]] = {}
    for snapshot in fetched:
        for name, shape in zip(snapshot.frame["name"], snapshot.frame.geometry, strict=True):
            # The Bureau of Land Management and the Forest Service each list their share of some.
            parts.setdefault(" ".join(name.split())[:80], []).extend(shapely.get_parts(shape))
    index: dict[str, list[Entry]] = {}
    for name, shapes in parts.items():
        groups = _grouped(np.array(shapes, dtype=object))
        for group in groups:
            lon, lat = max(group, key=shapely.area).representative_point().coords[0]
            label = name if len(groups) == 1 else f"{name} {_state(lon, lat)}"
            outline = partial(shapely.union_all, group)
            for key, weight in dict(_spellings(name)).items():
                entry = Entry(name, None, lat, lon, weight, "region", None, outline, label)
                index.setdefault(key, []).append(entry)
    return index


def _grouped(shapes: np.ndarray) -> list[np.ndarray]:
    reaches = shapely.buffer(shapely.envelope(shapes), _SEPARATE_DEGREES / 2, quad_segs=1)
    return [
        shapes[shapely.intersects(shapes, r)] for r in shapely.get_parts(shapely.union_all(reaches))
    ]


def _state(lon: float, lat: float) -> str:
    return state_at(shapely.Point(lon, lat)) or ""


def _spellings(name: str) -> Iterator[tuple[str, float]]:
    """Frank Church-River of No Return Wilderness is also "frank church (wilderness)"."""
    if designated := _DESIGNATION.fullmatch(name):
        kind = (designated[2] or designated[3]).lower()
        for stem in {designated[1], *re.split(r"\s*-\s*|,\s*(?:and )?", designated[1])}:
            if key := key_of(stem):
                yield key, _SHORT_NAME_WEIGHTS.get(kind, _OTHER_SHORT_NAME_WEIGHT)
                yield f"{key} {kind}", _SHORT_NAME_WEIGHTS["park"]
                yield f"{key} national {kind}", REGION_WEIGHT
    yield key_of(name), REGION_WEIGHT
