"""The current fires and evacuation orders, as evidence of which place a sender means."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
import pandas as pd
import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.geography.names import key_of
from trailtext.reading.place_words import listed
from trailtext.records.place import Position
from trailtext_workers.context import Context
from trailtext_workers.feeds import evacuations, fires
from trailtext_workers.feeds.snapshots import Snapshot
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places.coverage import MILES_PER_DEGREE
from trailtext_workers.places.fetched import already_fetched

_SERIOUS_ACRES = 300
_SERIOUS_MILES = 25
_MINOR_MILES = 15
_AT_RISK_MILES = 10
_MOSTLY_CONTAINED = 95


class Threat(IntEnum):
    NONE = 0
    MINOR = 1
    """A small or contained wildfire is close."""
    SERIOUS = 2
    """An evacuation order or warning, or a large fire that is not contained, is close."""


@dataclass(frozen=True)
class CurrentFire:
    id: str
    name: str
    acres: float
    position: Position
    shapes: Sequence[BaseGeometry] = field(default=(), compare=False)

    @property
    def prominence(self) -> float:
        """How often its name may be expected in texts, on the Zipf scale."""
        return 0.5 + 0.8 * math.log10(1 + self.acres)

    @property
    def spot(self) -> shapely.Point:
        return shapely.Point(self.position.lon, self.position.lat)

    @property
    def is_large(self) -> bool:
        return self.acres >= _SERIOUS_ACRES


@dataclass
class Activity:
    fires_by_key: dict[str, list[CurrentFire]] = field(default_factory=dict)
    fires_by_part: dict[str, list[CurrentFire]] = field(default_factory=dict)
    """By the telling words of a longer name: "applegate" for Upper Applegate 3900."""
    serious: shapely.STRtree = field(default_factory=lambda: shapely.STRtree([]))
    minor: shapely.STRtree = field(default_factory=lambda: shapely.STRtree([]))

    def fire(self, fire_id: str) -> CurrentFire | None:
        every = (fire for fires in self.fires_by_key.values() for fire in fires)
        return next((fire for fire in every if fire.id == fire_id), None)

    def threat_to(self, entry: Entry) -> Threat:
        return self.threats_to([entry])[0]

    def threats_to(self, entries: Sequence[Entry]) -> list[Threat]:
        serious = _within(self.serious, entries, _SERIOUS_MILES)
        minor = _within(self.minor, entries, _MINOR_MILES)
        return [Threat.SERIOUS if n in serious else Threat(n in minor) for n in range(len(entries))]

    def is_at_risk(self, entry: Entry) -> bool:
        """Whether people live there, so near a serious hazard that they are likely to ask."""
        return entry.kind in ("town", "stop") and bool(
            _within(self.serious, [entry], _AT_RISK_MILES)
        )


def _within(hazards: shapely.STRtree, entries: Sequence[Entry], miles: float) -> set[int]:
    """The indexes of the entries that are this near a hazard."""
    lons, lats = np.array([(entry.lon, entry.lat) for entry in entries]).T
    shapes = np.asarray(shapely.points(lons, lats))
    for number, entry in enumerate(entries):
        if entry.kind in ("county", "region"):
            shapes[number] = entry.shape.envelope
    # Measured in degrees of longitude, so it errs towards a threat to the north and south.
    degrees = miles / (MILES_PER_DEGREE * np.maximum(np.cos(np.radians(lats)), 0.3))
    return set(hazards.query(shapes, "dwithin", degrees)[0].tolist())


def current_activity(context: Context) -> Activity:
    """From the snapshots that are already there."""
    burning = already_fetched(context, fires.ALL_FEEDS)
    orders = already_fetched(context, evacuations.FEEDS)
    version = tuple(snapshot.version for snapshot in (*burning, *orders))
    return context.cached("activity", version, lambda: _build(burning, orders))


def _build(burning: list[Snapshot], orders: list[Snapshot]) -> Activity:
    serious = [
        box
        for frame in (snapshot.frame for snapshot in orders if len(snapshot.frame))
        for box in shapely.envelope(
            np.asarray(frame.geometry[~frame["level"].isin(("lifted", "normal"))])
        )
    ]
    if not any(len(snapshot.frame) for snapshot in burning):
        return Activity(serious=shapely.STRtree(serious))
    frame = fires.merge([snapshot.frame for snapshot in burning]).dropna(subset="geometry")
    shapes, acres = frame.geometry.to_numpy(), frame["acres"].fillna(0).to_numpy(float)
    is_wild = (frame["kind"] != "planned_burn").to_numpy()
    is_open = frame["contained"].fillna(0).to_numpy(float) < _MOSTLY_CONTAINED
    serious.extend(shapely.envelope(shapes[is_wild & is_open & (acres >= _SERIOUS_ACRES)]))
    by_key: dict[str, list[CurrentFire]] = {}
    by_part: dict[str, list[CurrentFire]] = {}
    rows_by_id = frame.groupby("id").indices
    for row in np.flatnonzero(~frame["id"].duplicated() & pd.notna(frame["name"])):
        name, point = str(frame["name"].iloc[row]), shapely.point_on_surface(shapes[row])
        position = Position(lat=point.y, lon=point.x)
        fire_id = frame["id"].iloc[row]
        fire = CurrentFire(str(fire_id), name, acres[row], position, [*shapes[rows_by_id[fire_id]]])
        # Darlene 3 also goes by Darlene, and the Eaton Fire's own record may end in "Fire".
        key = key_of(name).removesuffix(" fire")
        # Only the last number of "Hwy 62 17740" is left off when people speak of it.
        short = re.sub(r" \d+$", "", key)
        for spelling in {key, short, key.strip("0123456789 "), key.removesuffix(" complex")} - {""}:
            by_key.setdefault(spelling, []).append(fire)
        for part in _telling_parts(key.split()):
            by_part.setdefault(part, []).append(fire)
    minor = shapely.envelope(shapes[is_wild])
    return Activity(by_key, by_part, shapely.STRtree(serious), shapely.STRtree(minor))


def _telling_parts(words: list[str]) -> set[str]:
    """Each run of up to three words with one that is no number, and no word such as "creek"."""
    plain = listed("common", "features", "prefixes", "streets", "roads", "kinds", "fire_after")
    runs = (words[first : first + size] for first in range(len(words)) for size in (1, 2, 3))
    return {" ".join(run) for run in runs if any(w.isalpha() and w not in plain for w in run)}
