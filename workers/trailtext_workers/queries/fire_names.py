"""Which current fire a name means."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from anyascii import anyascii
from rapidfuzz.distance import OSA
from shapely.geometry.base import BaseGeometry

from trailtext.errors import Ambiguous, BadInput, NotFound, Unavailable
from trailtext.geography.names import SHORT_FORMS
from trailtext.hazards import PLANNED_BURN
from trailtext.queries.hazard import shorten
from trailtext.records.place import Position
from trailtext.sources.wildfire import Wildfires
from trailtext_workers.analysis.ruler import ruler_for
from trailtext_workers.analysis.towns import towns_near
from trailtext_workers.context import Context
from trailtext_workers.feeds.fires import current_fires
from trailtext_workers.feeds.wfigs import fire_name
from trailtext_workers.places.resolve import resolve

_FILLER = re.compile(
    r"^(?:the |el )?(?:(?:incendio|fuego) (?:forestal )?(?:de )?)?| (?:(?:wild)?fire|planned burn)$"
)
_WHERE = re.compile(r"(?i)^(.+?)(?: near | in | cerca de |, ?| \()(.+?)\)?$")
_CHOICES = 5
_HINT_MILES = 150
"""A hint farther than this from every fire of a name settles nothing."""
_LOCATION_MILES = 300
"""A fire farther than this from where it was said to be is another fire."""


@dataclass(frozen=True, eq=False)
class ListedFire:
    rows: gpd.GeoDataFrame
    """Its perimeter, its reported origin, or both."""

    @property
    def id(self) -> str:
        return str(self.rows["id"].iloc[0])

    @property
    def title(self) -> str:
        name, kind = self.rows[["name", "kind"]].iloc[0]
        return f"{shorten(str(name))} {'planned burn' if kind == PLANNED_BURN.name else 'Fire'}"

    @property
    def shape(self) -> BaseGeometry:
        shapes = list(self.rows.geometry)
        return shapes[0] if len(shapes) == 1 else shapely.GeometryCollection(shapes)

    @property
    def position(self) -> Position:
        point = self.rows.geometry.iloc[0].representative_point()
        return Position(lat=point.y, lon=point.x)


def fire_in_view(context: Context, name: str, *, exact: bool = False) -> ListedFire | None:
    """The fire of this name in the layers in view, if there is just one."""
    frames = []
    for layer in reversed(context.layers()):
        if layer.source == Wildfires.name and layer.status == "queued" and layer.feature_count:
            with contextlib.suppress(Unavailable):
                frames.append(context.features(layer))
    for closeness in range(1 if exact else 3):
        fires = {fire.id: fire for f in reversed(frames) for fire in _named(f, name, closeness)}
        if fires:
            return fires.popitem()[1] if len(fires) == 1 else None
    return None


def current_fire(context: Context, name: str, location: str | None = None) -> ListedFire:
    """From the feeds. The name may carry a place, as the choices of an `Ambiguous` do."""
    frame, gathered = current_fires(context)
    seen = None if location else fire_in_view(context, name)
    if seen and not (rows := frame[frame["id"] == seen.id]).empty:
        return ListedFire(rows)
    # A fire that was in view and has left the feed is not some other fire of the same name.
    fires = [] if seen else _best_named(frame, name)
    if not fires and (parts := _WHERE.match(name)) and (fires := _best_named(frame, parts[1])):
        if chosen := [f for f, choice in _choices(fires) if _key(choice) == _key(name)]:
            return chosen[0]
        location = parts[2]
    if fires:
        return _settle(context, fires, location)
    if gathered.missing:
        raise Unavailable(f"Could not check {gathered.missing[0]['en']}, where it may be listed.")
    raise NotFound(
        f"No current fire is listed as {shorten(name)!r}. A fire that leaves the feed is not "
        "necessarily out, and a new one can take hours to appear. Try the fires near a place."
    )


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    words = re.findall(r"[a-z]+|\d+", anyascii(fire_name(name)).lower().replace("'", ""))
    return _FILLER.sub("", " ".join(SHORT_FORMS.get(word, word) for word in words))


def _best_named(frame: gpd.GeoDataFrame, name: str) -> list[ListedFire]:
    return next((fires for closeness in range(3) if (fires := _named(frame, name, closeness))), [])


def _named(frame: gpd.GeoDataFrame, name: str, closeness: int) -> list[ListedFire]:
    if not (wanted := _key(name)):
        return []
    names = [n for n in pd.unique(frame["name"].dropna()) if _fits(wanted, _key(n), closeness)]
    matches = frame[frame["name"].isin(names)]
    return [ListedFire(matches[matches["id"] == fire_id]) for fire_id in matches["id"].unique()]


def _fits(wanted: str, listed: str, closeness: int) -> bool:
    """At 0 the same name, at 1 part of it ("Darlene" for "Darlene 3"), at 2 a slip in it."""
    typed, known = wanted.replace(" ", ""), listed.replace(" ", "")
    if closeness == 0:
        return typed == known
    if closeness == 1:
        return listed.startswith(f"{wanted} ") or (len(typed) > 6 and f" {wanted} " in f"{listed} ")
    # Bear Creek is two letters from Deer Creek, and Darlene 2 is one from Darlene 3.
    slips = 0 if len(known) < 5 else 1 if len(known) < 12 else 2
    same_numbers = re.findall(r"\d+", wanted) in ([], re.findall(r"\d+", listed))
    return same_numbers and OSA.distance(typed, known) <= slips


def _settle(context: Context, fires: list[ListedFire], location: str | None) -> ListedFire:
    if location and (shape := _shape_of(context, location)):
        if not (near := _nearest(fires, shape, _LOCATION_MILES)):
            elsewhere = "; ".join(choice for _, choice in _choices(fires[:3]))
            raise NotFound(f"No fire of that name is listed near there. Elsewhere: {elsewhere}.")
        fires = near
    if len(fires) == 1:
        return fires[0]
    for shape in _hinted(context):
        if len(near := _nearest(fires, shape, _HINT_MILES)) == 1:
            return near[0]
    largest = sorted(fires, key=lambda fire: -np.nan_to_num(fire.rows["acres"].max()))
    raise Ambiguous(
        f"{len(fires)} current fires fit that name. Give one of the choices, or a location.",
        [choice for _, choice in _choices(largest[:_CHOICES])],
    )


def _hinted(context: Context) -> Iterator[shapely.Geometry]:
    hints = context.hints
    yield from filter(None, (_shape_of(context, text) for text in hints.locations[:3]))
    yield from (shapely.Point(at.lon, at.lat) for at in (hints.place, hints.position) if at)


def _shape_of(context: Context, location: str) -> shapely.Geometry | None:
    """A location that cannot be placed is no help, but need not cost the answer."""
    with contextlib.suppress(Ambiguous, BadInput, NotFound, Unavailable):
        return resolve(context, location).shape
    return None


def _nearest(
    fires: list[ListedFire], shape: shapely.Geometry, radius_miles: float
) -> list[ListedFire]:
    """The nearest fire, and any that is not clearly farther."""
    miles = ruler_for(shape).measure(np.array([fire.shape for fire in fires])).miles
    limit = min(radius_miles, 2 * miles.min() + 1)
    return [fire for fire, far in zip(fires, miles, strict=True) if far <= limit]


def _choices(fires: list[ListedFire]) -> list[tuple[ListedFire, str]]:
    """Each by its nearest town, or by its position where two would read the same."""
    labels = [f"{fire.title} near {_landmark(fire)}" for fire in fires]
    return [
        (fire, label if labels.count(label) == 1 else f"{fire.title} near {fire.position}")
        for fire, label in zip(fires, labels, strict=True)
    ]


def _landmark(fire: ListedFire) -> str:
    position = fire.position
    near = towns_near(shapely.Point(position.lon, position.lat), 1)
    return near[0].label if near else str(position)
