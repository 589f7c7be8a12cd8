"""What a feed is: a large outside dataset that is fetched whole, on a timer."""

from collections.abc import Callable
from dataclasses import dataclass

import geopandas as gpd

from trailtext.records.feed import FeedStatus
from trailtext.settings import Settings
from trailtext.style import Words
from trailtext_workers.context import Context

HOUR_S = 3600
DAY_S = 24 * HOUR_S


@dataclass(frozen=True)
class Pace:
    """How often a feed is refreshed, and how long its last good snapshot counts."""

    refresh_s: float
    stale_after_s: float
    expires_after_s: float


def fire_pace(settings: Settings) -> Pace:
    return Pace(settings.feed_refresh_s, settings.feed_stale_s, settings.feed_expired_s)


@dataclass(frozen=True)
class Feed:
    name: str
    title: Words
    """Completes "could not check ..."."""
    fetch: Callable[[Context], gpd.GeoDataFrame]
    """Returns the whole feed, repaired and normalised, or raises `Unavailable`. It uses only the
    context's `http` and `settings`, and holds no retry code."""
    pace: Callable[[Settings], Pace] = fire_pace
    on_demand: bool = False
    """Leave it unfetched until it is first needed."""
    patience_s: float = 8
    """How long a job waits for its first snapshot before answering without it."""
    carry: Callable[[gpd.GeoDataFrame, gpd.GeoDataFrame], gpd.GeoDataFrame] | None = None
    """Given the new frame and the previous one, returns the new with what it should remember."""

    def blank_status(self, settings: Settings) -> FeedStatus:
        pace = self.pace(settings)
        return FeedStatus(
            id=self.name,
            title=self.title["en"],
            refresh_s=pace.refresh_s,
            stale_after_s=pace.stale_after_s,
            expires_after_s=pace.expires_after_s,
            scheduled=not self.on_demand,
        )
