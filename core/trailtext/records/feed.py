"""A feed's schedule and its last good snapshot."""

from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from pydantic import AwareDatetime

from trailtext.records.base import Record, Value

RETRY_S = 60
"""The longest pause after a failed refresh. ArcGIS quotas reset each minute."""


DoubtKind: TypeAlias = Literal["rows", "area", "shapes", "empty", "frozen"]


class Doubt(Value):
    """Why a well-formed reply is not believed."""

    kind: DoubtKind
    reason: str
    since: AwareDatetime
    until: AwareDatetime | None = None
    """When it will be believed if it lasts. None if time alone will not do that."""
    routine_s: float = 0
    """How long it may last before it is an incident."""
    as_of: AwareDatetime
    """The time of the data that is being told instead."""


class FeedStatus(Record):
    """`id` is the feed's name."""

    title: str
    refresh_s: float
    stale_after_s: float
    expires_after_s: float
    retry_s: float = RETRY_S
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
    """Rows in the snapshot, kept ones included."""

    doubt: Doubt | None = None
    accepted_count: int | None = None
    """Set when the operator asks the next refresh to believe a reply of at least this many rows."""
    received_count: int | None = None
    """Rows in the latest reply."""
    bad_rows: dict[str, int] = {}
    """How many of them had each fault."""
    unlisted_count: int = 0
    """Rows that are kept although the feed no longer lists them."""
    share_with_shapes: float = 1
    """Of the rows in the last reply that was believed."""

    @property
    def checked_at(self) -> datetime | None:
        """The time of the data in the snapshot, which is before its fetch if that is doubted."""
        if self.doubt and self.fetched_at:
            return min(self.fetched_at, self.doubt.as_of)
        return self.fetched_at

    def age_s(self, now: datetime) -> float | None:
        return (now - self.checked_at).total_seconds() if self.checked_at else None

    def is_due(self, now: datetime) -> bool:
        pause_s = min(self.refresh_s, self.retry_s) if self.error else self.refresh_s
        return self.attempted_at is None or now >= self.attempted_at + timedelta(seconds=pause_s)

    def health(self, now: datetime) -> Literal["fresh", "stale", "unavailable"]:
        """A doubted feed is stale at once, and a failing one as soon as it has missed a refresh."""
        if self.fetched_at is None:
            return "unavailable"
        waited_s = (now - self.fetched_at).total_seconds()
        if waited_s > self.expires_after_s:
            return "unavailable"
        if (
            self.doubt
            or waited_s > self.stale_after_s
            or (self.error and waited_s > self.refresh_s)
        ):
            return "stale"
        return "fresh"
