"""Every hazard that a watch can report, in one indexed table. It only reads snapshots."""

import contextlib
import re
from collections.abc import Hashable, Iterable, Set
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

import geopandas as gpd
import numpy as np
import shapely

from trailtext.errors import Pending, Unavailable
from trailtext.hazards import FIRE_KINDS
from trailtext.records.base import now
from trailtext.records.feed import FeedStatus
from trailtext_workers.analysis import current
from trailtext_workers.analysis.cut import Topic, stack
from trailtext_workers.analysis.ruler import Ruler
from trailtext_workers.context import Context
from trailtext_workers.feeds import nws_alerts, snapshots
from trailtext_workers.feeds.entered import entered_closures
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.frames import CRS
from trailtext_workers.geometry.geodesy import MILES_PER_DEGREE, Floats, Shapes
from trailtext_workers.places.coverage import jurisdictions
from trailtext_workers.places.located import Located
from trailtext_workers.watches.space import balls

TOPICS: dict[str, Topic] = {
    "fire": current.FIRES,
    "heat": current.HEAT,
    "order": current.ORDERS,
    "closure": current.CLOSURES,
    "alert": current.FIRE_ALERTS,
}
"""By the word that starts their hazards' keys."""
WARNINGS = ("Red Flag Warning", "Fire Warning", "Evacuation Immediate")
HEAT_MILES = 2
"""Heat this near a fire is that fire's, and heat about this near other heat is the same heat."""

_KEY_COLUMNS = ("id", "kind", "name", "zone", "issuer")
_LIFTED = re.compile(r"(?i)lifted|rescind|cancel|\bno evac")


def feeds_of(topic: Topic, codes: Set[str] | None = None) -> list[Feed]:
    regions = [region for region in topic.regions if codes is None or region.codes & codes]
    return [feed for region in regions for feed in region.feeds]


def subscribe(context: Context, located: Located, radius_miles: float) -> None:
    """Put each feed in range on the timer, as some wait to be needed. May raise `Pending`."""
    codes = jurisdictions(located) | jurisdictions(located, radius_miles)
    feeds = [feed for topic in TOPICS.values() for feed in feeds_of(topic, codes)]
    with contextlib.suppress(Unavailable):
        if feeds:
            snapshots.gather(context, feeds)


def topic_of(key: str) -> str:
    return key.partition(":")[0]


@dataclass(frozen=True)
class Board:
    """Arrays run parallel to the frame's rows."""

    frame: gpd.GeoDataFrame
    shapes: Shapes
    keys: Shapes
    """What a row is remembered under. It outlasts reissues and satellite passes."""
    anchors: Shapes
    """Its key, or for heat beside a fire, that fire's."""
    centres: Floats
    spreads: Floats
    reaches: Floats
    """How far off a row can matter, whatever a watch's radius."""
    listed: frozenset[str]
    _rulers: dict[int, Ruler] = field(default_factory=dict)

    @classmethod
    def of(cls, parts: Iterable[gpd.GeoDataFrame]) -> Self:
        columns: dict[str, list[str]] = {name: [] for name in (*_KEY_COLUMNS, "status", "level")}
        blank = gpd.GeoDataFrame(columns, geometry=[], crs=CRS, dtype="str")
        frame = stack([blank, *parts])
        frame = frame[~(frame.geometry.isna() | frame.geometry.is_empty)].reset_index(drop=True)
        shapes, kinds = np.asarray(frame.geometry.array), frame["kind"].to_numpy()
        rows = zip(*(frame[name] for name in _KEY_COLUMNS), shapes, strict=True)
        keys = np.array([_key(*row) for row in rows], dtype=object)
        anchors = keys.copy()
        heat, fires = np.flatnonzero(kinds == "heat"), np.flatnonzero(np.isin(kinds, FIRE_KINDS))
        for row, fire in _fires_beside(shapes[heat], shapes[fires]).items():
            anchors[heat[row]] = keys[fires[fire]]
            keys[heat[row]] = f"heat:{keys[fires[fire]]}"
        # A warning is news only to those whom it covers.
        reaches = np.where(kinds == "alert", 0, np.inf)
        return cls(frame, shapes, keys, anchors, *balls(shapes), reaches, frozenset(keys))

    def ruler(self, row: int) -> Ruler:
        if row not in self._rulers:
            self._rulers[row] = Ruler(self.shapes[row])
        return self._rulers[row]


@dataclass(frozen=True)
class Outlook:
    """The feeds at one moment."""

    context: Context
    parts: dict[str, list[gpd.GeoDataFrame]]
    version: Hashable
    """Changes only when a hazard may have."""
    statuses: dict[str, FeedStatus]
    fresh: frozenset[str]
    lapsed: frozenset[str]
    """Topics with a feed whose last copy has expired, so that its hazards only seem gone."""

    @classmethod
    def read(cls, context: Context) -> Self:
        statuses = {status.id: status for status in context.runtime.tables.feeds.scan()}
        parts: dict[str, list[gpd.GeoDataFrame]] = {name: [] for name in TOPICS}
        versions: list[Hashable] = []
        fresh, lapsed = set(), set()
        for name, topic in TOPICS.items():
            for feed in feeds_of(topic):
                # Reading a feed puts it on the timer. Alaska's wait for someone to need them.
                is_wanted = feed.name in statuses and statuses[feed.name].scheduled
                if feed.on_demand and not is_wanted and feed is not nws_alerts.FIRE_ALERTS:
                    continue
                try:
                    snapshot = snapshots.read(context, feed)
                except (Unavailable, Pending):
                    if feed.name in statuses and statuses[feed.name].blob:
                        lapsed.add(name)
                else:
                    frame = _in_force(name, snapshot.frame)
                    parts[name].append(frame)
                    versions.append((snapshot.version, len(frame)))
                    fresh |= set() if snapshot.stale else {feed.name}
        if (entered := entered_closures(context)) is not None:
            parts["closure"].append(entered)
            versions.append(tuple(entered["id"]))
        return cls(context, parts, tuple(versions), statuses, frozenset(fresh), frozenset(lapsed))

    def board(self) -> Board:
        def build() -> Board:
            return Board.of(TOPICS[name].merge(own) for name, own in self.parts.items() if own)

        return self.context.cached("watch-board", self.version, build)

    def sees(self, topic: str, codes: Set[str]) -> bool:
        """Whether every feed of a topic that covers these states is up to date."""
        return all(feed.name in self.fresh for feed in feeds_of(TOPICS[topic], codes))

    def failing_since(self, topic: str, codes: Set[str]) -> datetime | None:
        """When a topic was last read for these states, if it cannot be read now."""
        statuses = (self.statuses.get(feed.name) for feed in feeds_of(TOPICS[topic], codes))
        return min((s.fetched_at or s.created_at for s in statuses if s and s.error), default=None)


def neighbours(key: str) -> list[str]:
    """For heat away from fires, the keys of its own cell and those around it."""
    x, y = map(int, key.removeprefix("heat:").split(","))
    return [f"heat:{x + east},{y + north}" for east in (-1, 0, 1) for north in (-1, 0, 1)]


def _in_force(topic: str, frame: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    if topic == "alert" and len(frame):
        return frame[frame["name"].isin(WARNINGS) & ~(frame["ends_at"] <= now())]
    if topic == "order" and len(frame):
        return frame[[not _LIFTED.search(str(status)) for status in frame["status"]]]
    return frame


def _key(
    identity: str, kind: str, name: str, zone: object, issuer: str, shape: shapely.Point
) -> str:
    match kind:
        case "heat":
            degrees = HEAT_MILES / MILES_PER_DEGREE
            return f"heat:{shape.x // degrees:.0f},{shape.y // degrees:.0f}"
        case "alert":
            # Each reissue has a new ID.
            return f"alert:{name}:{zone if isinstance(zone, str) and zone else issuer}"
        case "closure":
            # One order closes many routes and sites.
            return f"closure:{identity.partition(':')[0]}"
    return f"{'fire' if kind in FIRE_KINDS else kind}:{identity}"


def _fires_beside(heat: Shapes, fires: Shapes) -> dict[int, int]:
    """For each heat point that has a fire beside it, the nearest such fire."""
    if not len(heat) or not len(fires):
        return {}

    def flatten(points: Floats) -> Floats:
        # Sinusoidal about the Pacific states: it shears the far east a little, which is harmless.
        east = (points[:, 0] + 115) * np.cos(np.radians(points[:, 1]))
        return np.column_stack([east, points[:, 1]]) * MILES_PER_DEGREE

    outlines = shapely.simplify(fires, 0.001, preserve_topology=False)
    outlines = np.where(shapely.is_empty(outlines), shapely.envelope(fires), outlines)
    tree = shapely.STRtree(shapely.transform(outlines, flatten))
    pairs = tree.query_nearest(shapely.transform(heat, flatten), HEAT_MILES, all_matches=False)
    return dict(zip(*pairs.tolist(), strict=True))
