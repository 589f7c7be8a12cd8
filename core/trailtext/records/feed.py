"""A feed's schedule and its last good snapshot."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime

from trailtext.records.base import Record

RETRY_S = 60
"""The longest pause after a failed refresh. ArcGIS quotas reset each minute."""


class FeedStatus(Record):
    """`id` is the feed's name."""

    title: str
    refresh_s: float
    stale_after_s: float
    expires_after_s: float
    scheduled: bool
    """Whether the timer refreshes it. A rarely used feed joins when it is first needed."""
    job_id: str | None = None
    """The latest refresh."""
    attempted_at: AwareDatetime | None = None
    error: str | None = None
    """Why the latest refresh failed, if it did."""

    origin: Literal["live", "sample"] | None = None
    blob: str | None = None
    previous_blob: str | None = None
    fetched_at: AwareDatetime | None = None
    record_count: int | None = None

    def age_s(self, now: datetime) -> float | None:
        return (now - self.fetched_at).total_seconds() if self.fetched_at else None

    def is_due(self, now: datetime) -> bool:
        pause_s = min(self.refresh_s, RETRY_S) if self.error else self.refresh_s
        return self.attempted_at is None or now >= self.attempted_at + timedelta(seconds=pause_s)

    def health(self, now: datetime) -> Literal["fresh", "stale", "unavailable"]:
        """A failing feed turns stale early, as soon as it has missed a refresh."""
        age_s = self.age_s(now)
        if age_s is None or age_s > self.expires_after_s:
            return "unavailable"
        if age_s > self.stale_after_s or (self.error and age_s > self.refresh_s):
            return "stale"
        return "fresh"
