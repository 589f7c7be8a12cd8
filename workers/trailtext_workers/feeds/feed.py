"""What a feed is: a large outside dataset that is fetched whole, on a timer."""

from collections.abc import Callable
from dataclasses import dataclass

import geopandas as gpd

from trailtext.records.feed import RETRY_S, FeedStatus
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
    retry_s: float = RETRY_S


def fire_pace(settings: Settings) -> Pace:
    return Pace(settings.feed_refresh_s, settings.feed_stale_s, settings.feed_expired_s)


@dataclass(frozen=True)
class Expectations:
    """What is normal for a feed, for the plausibility gate. The defaults suit a list of hazards."""

    quiet_s: float | None = None
    """The longest that it really goes without a newer date on some row. After that it is frozen."""
    never_empty: bool = False
    """A reply with no rows at all is an outage, however few it had before."""
    observed_for_s: float | None = None
    """Its rows are observations, such as heat, that count for this long after `observed_at`."""
    unlisted_share: float = 1
    """For how much of `TRAILTEXT_FEED_UNLISTED_S` a row that vanishes is kept. Use 0 where an old
    row would mislead, as a shelter that has closed would."""
    accumulates_s: float | None = None
    """It shows each row only briefly, so rows are kept for this long after they are first seen.
    So is word that a row has ended, as a row with its ID and `retired` set."""
    refill_s: float = 0
    """The source routinely empties and refills. A doubt that is over this soon is no incident."""
    keeps_shapeless: bool = False
    """Its readers can use a row that has no shape."""
    reference: bool = False
    """It lists no hazards, so a doubted reply is set aside whole."""


REFERENCE = Expectations(reference=True)


@dataclass(frozen=True)
class Feed:
    name: str
    title: Words
    """Completes "could not check ..."."""
    fetch: Callable[[Context], gpd.GeoDataFrame]
    """Returns every row in our columns, or raises `Unavailable` if the reply cannot be read. It
    uses only the context's `http` and `settings`, and leaves retries, bad rows and implausible
    replies to the refresh."""
    pace: Callable[[Settings], Pace] = fire_pace
    on_demand: bool = False
    """Leave it unfetched until it is first needed."""
    patience_s: float = 8
    """How long a job waits for its first snapshot before answering without it."""
    carry: Callable[[gpd.GeoDataFrame, gpd.GeoDataFrame], gpd.GeoDataFrame] | None = None
    """Given the new frame and the previous one, returns the new with what it should remember."""
    expect: Expectations = Expectations()
    vital: bool = False
    """Its refreshes have a worker slot that other feeds cannot take."""
    after_refresh: Callable[[Context, gpd.GeoDataFrame, gpd.GeoDataFrame], None] | None = None
    """Given a snapshot that has just been stored, and the one before. A failure is only logged."""
    is_on: Callable[[Settings], bool] = lambda _: True
    """False while a setting keeps it from being read at all."""

    def blank_status(self, settings: Settings) -> FeedStatus:
        pace = self.pace(settings)
        return FeedStatus(
            id=self.name,
            title=self.title["en"],
            refresh_s=pace.refresh_s,
            stale_after_s=pace.stale_after_s,
            expires_after_s=pace.expires_after_s,
            retry_s=pace.retry_s,
            scheduled=not self.on_demand,
        )
