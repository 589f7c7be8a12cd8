"""The feeds at one moment: the hazards that they list, and which of them cannot be relied on."""

import hashlib
from collections.abc import Hashable, Set
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Self, cast

import geopandas as gpd
import shapely
import structlog
from redis import RedisError

from trailtext.errors import NotCovered, Pending, TrailtextError, Unavailable
from trailtext.hazards import ALERT, BUILT_IN, CLOSURE, HazardKind
from trailtext.hazards.registry import Kinds, kinds
from trailtext.queries.hazard import ENDED_LEVELS
from trailtext.records.base import now
from trailtext.records.feed import FeedStatus
from trailtext.records.place import Place
from trailtext.records.watch import Watch
from trailtext.style import Words
from trailtext_workers.analysis.cut import Cut
from trailtext_workers.context import Context
from trailtext_workers.feeds import nws_alerts, snapshots
from trailtext_workers.feeds.entered import entered_closures
from trailtext_workers.feeds.geojson import numbers
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import rebuild
from trailtext_workers.sources.by_kind import cut_of
from trailtext_workers.watches.board import HazardIndex
from trailtext_workers.watches.topics import TOPICS, added_kinds, feeds_of, topic_for

RED_FLAG = "Red Flag Warning"
"""The one weather alert that is watched. What the service relays is an official message."""

_NEEDED = ("id", "kind", "severity")
_FAILING = "watches:failing-since"
_NORTH_AMERICA = Place(
    name="North America",
    kind="region",
    lat=45,
    lon=-110,
    bbox=(-179.9, 13, -52, 72),
    timezone="UTC",
)

log = structlog.get_logger()


@dataclass
class HazardScan:
    context: Context
    kinds: Kinds
    statuses: dict[str, FeedStatus]
    parts: dict[str, list[gpd.GeoDataFrame]] = field(default_factory=dict)
    """By topic."""
    versions: list[Hashable] = field(default_factory=list)
    """They change only when a hazard may have."""
    fresh: set[str] = field(default_factory=set)
    """The names of the feeds that are up to date."""
    lapsed: set[str] = field(default_factory=set)
    """Topics with a feed whose last copy has expired, so that its hazards only seem gone."""
    failing: dict[HazardKind, datetime] = field(default_factory=dict)
    """Added kinds that cannot be relied on, and since when."""
    _outages: dict[tuple[str, ...], dict[str, datetime]] = field(default_factory=dict)

    @classmethod
    def read(cls, context: Context) -> Self:
        statuses = {status.id: status for status in context.runtime.tables.feeds.scan()}
        outlook = cls(context, kinds(context.settings), statuses)
        for topic in TOPICS:
            outlook._read_snapshots(topic)
        if (entered := entered_closures(context)) is not None:
            outlook._add(CLOSURE.name, entered, tuple(entered["id"]))
        for kind in added_kinds(context.settings):
            outlook._ask_source(kind)
        return outlook

    @cached_property
    def board(self) -> HazardIndex:
        def build() -> HazardIndex:
            merged = (
                TOPICS[topic].merge(own) if topic in TOPICS else own[0]
                for topic, own in self.parts.items()
            )
            return HazardIndex.of(map(_in_force, merged), self.kinds)

        return self.context.cached("watch-board", tuple(self.versions), build)

    @cached_property
    def lapses(self) -> dict[str, timedelta]:
        """By topic, how long a hazard must be off its feed to be news when it returns."""
        rules = {topic_for(kind.name): kind.watch for kind in self.kinds.watched}
        return {t: r.new_again_after for t, r in rules.items() if r and r.new_again_after}

    def sees(self, topic: str, codes: Set[str]) -> bool:
        """Whether every feed of a topic that covers these states is up to date."""
        if topic not in TOPICS:
            return all(topic_for(kind.name) != topic for kind in self.failing)
        feeds = feeds_of(TOPICS[topic], self.context.settings, codes)
        return all(feed.name in self.fresh for feed in feeds)

    def troubled(self) -> list[str]:
        """The feeds and added kinds that are failing, doubted or late."""
        feeds = (name for name, status in self.statuses.items() if _blind_since(status))
        return sorted([*feeds, *(kind.name for kind in self.failing)])

    def outages(self, watch: Watch) -> dict[str, datetime]:
        """By topic, when the data was last good, for each that the watch cannot now rely on."""
        if (codes := tuple(watch.codes)) not in self._outages:
            built_in = {topic: self._outage(topic, set(codes)) for topic in TOPICS}
            added = {
                topic_for(k.name): at for k, at in self.failing.items() if self._covers(k, watch)
            }
            self._outages[codes] = {t: since for t, since in built_in.items() if since} | added
        return self._outages[codes]

    def title(self, topic: str) -> Words:
        """Completes "can't check ..."."""
        if topic in TOPICS:
            return TOPICS[topic].title
        return next(kind.many for kind in self.kinds.values() if topic_for(kind.name) == topic)

    def _outage(self, topic: str, codes: Set[str]) -> datetime | None:
        times: list[datetime] = []
        for region in TOPICS[topic].regions_on(self.context.settings):
            if region.extra or not region.codes & codes:
                continue
            known = filter(None, (self.statuses.get(feed.name) for feed in region.feeds))
            blind = [since for status in known if (since := _blind_since(status))]
            if not region.redundant:
                times += blind
            elif len(blind) == len(region.feeds):
                times.append(max(blind))
        return min(times, default=None)

    def _covers(self, kind: HazardKind, watch: Watch) -> bool:
        try:
            _fetched(self.context, kind, watch.place)
        except (TrailtextError, Pending) as failure:
            return not isinstance(failure, NotCovered)
        return True

    def _read_snapshots(self, topic: str) -> None:
        for feed in feeds_of(TOPICS[topic], self.context.settings):
            status = self.statuses.get(feed.name)
            # Reading a feed puts it on the timer. Alaska's wait for someone to need them.
            is_wanted = (status and status.scheduled) or feed is nws_alerts.FIRE_ALERTS
            if feed.on_demand and not is_wanted:
                continue
            try:
                snapshot = snapshots.read(self.context, feed)
            except (Unavailable, Pending):
                self.lapsed |= {topic} if status and status.blob else set()
                continue
            frame = snapshot.frame
            if topic == ALERT.name and len(frame):
                frame = frame[(frame["name"] == RED_FLAG) & ~(frame["ends_at"] <= now())]
            self._add(topic, frame, (snapshot.version, len(frame)))
            self.fresh |= set() if snapshot.stale else {feed.name}

    def _ask_source(self, kind: HazardKind) -> None:
        redis, topic, since = self.context.runtime.redis, topic_for(kind.name), now()
        try:
            found = _fetched(self.context, kind, _NORTH_AMERICA)
        except (TrailtextError, Pending):
            self.lapsed.add(topic)
        else:
            # A source's rows need have no column but their geometry.
            rows = found.frame.assign(**{c: None for c in _NEEDED if c not in found.frame})
            rows = rows[~(numbers(rows["severity"]) < (kind.minor_below or 0))]
            is_built_in = rows["kind"].isin([each.name for each in BUILT_IN])
            rows = rows.assign(kind=rows["kind"].astype("str").where(is_built_in, kind.name))
            self._add(topic, rows, _digest(rows))
            if not found.stale and all(gap.reason != "unavailable" for gap in found.missing):
                redis.hdel(_FAILING, kind.name)
                return
            since = found.checked_at if found.stale else since
        # A retriever that fails does not say for how long it has.
        redis.hsetnx(_FAILING, kind.name, str(since.timestamp()))
        first = cast(str | None, redis.hget(_FAILING, kind.name))
        self.failing[kind] = datetime.fromtimestamp(float(first), UTC) if first else since

    def _add(self, topic: str, frame: gpd.GeoDataFrame, version: Hashable) -> None:
        self.parts.setdefault(topic, []).append(frame)
        self.versions.append(version)


def _fetched(context: Context, kind: HazardKind, place: Place) -> Cut:
    """A fault in an added source's own code is that source's outage, and no more."""
    try:
        is_all = place is _NORTH_AMERICA
        located = Located(place, shapely.box(*place.bbox)) if is_all else rebuild(context, place)
        return cut_of(context, kind, located, 1)
    except (TrailtextError, Pending, RedisError):
        raise
    except Exception as error:
        log.exception("a source failed in a sweep", source=kind.source)
        raise Unavailable(f"{kind.tool} failed.") from error


def _in_force(frame: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """What is no longer listed is not news, and nor is the end of an evacuation."""
    if "unlisted_at" in frame:
        frame = frame[frame["unlisted_at"].isna()]
    return frame[~frame["level"].isin(ENDED_LEVELS)] if "level" in frame else frame


def _digest(rows: gpd.GeoDataFrame) -> str:
    listed = _in_force(rows)
    columns = (listed["id"], listed["severity"], listed.geometry.to_wkb())
    return hashlib.sha256(repr([list(column) for column in columns]).encode()).hexdigest()


def _blind_since(status: FeedStatus) -> datetime | None:
    is_blind = status.error or status.health(now()) != "fresh"
    return (status.checked_at or status.created_at) if is_blind else None
