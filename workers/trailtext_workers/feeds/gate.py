"""The plausibility gate. Every reply of every feed is compared here with the last snapshot.

Bad news is believed at once: whatever a reply lists is stored. Good news is believed slowly: a row
that vanishes is kept for a while with an `unlisted_at`, and a sudden large loss is doubted.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

import geopandas as gpd
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trailtext.errors import Unavailable
from trailtext.records.feed import Doubt, DoubtKind, FeedStatus
from trailtext.settings import Settings
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.screening import (
    Screened,
    is_outdated,
    screen,
    without_impossible_values,
)
from trailtext_workers.feeds.successors import sizes, successors

LARGE_LOSS = 0.5
"""From one day to the next, at most 44% of real fires leave the list on 99 days in 100."""
FEWEST_LOST = 4
"""Losing two fires of three is an ordinary day in winter."""

_UNCONFIRMED = "_unconfirmed"
"""Marks rows seen only in doubted replies. They are told, but later replies need not hold them."""
_FIRST_SEEN = "_first_seen"
_WEARS_OFF: tuple[DoubtKind, ...] = ("rows", "area")
"""These losses can be real. With the others, the feed cannot show a new hazard either."""


@dataclass(frozen=True)
class Admitted:
    """What to store for a reply."""

    frame: gpd.GeoDataFrame
    doubt: Doubt | None
    received: int
    faults: dict[str, int]
    share_with_shapes: float
    """Of the last reply that was believed."""


@dataclass(frozen=True)
class _Loss:
    kind: DoubtKind
    reason: str


@dataclass(frozen=True)
class Gate:
    """Judges one reply, at one moment."""

    feed: Feed
    settings: Settings
    status: FeedStatus
    at: datetime

    def admit(self, reply: gpd.GeoDataFrame, last: gpd.GeoDataFrame | None) -> Admitted:
        """Raises `Unavailable` if the reply is doubted and there is nothing else to tell."""
        if self.feed.expect.reference or "kind" not in reply:
            admitted = self._reference(reply, last)
        elif keep_s := self.feed.expect.accumulates_s:
            admitted = self._accumulated(screen(reply, self.feed.expect, self.at), last, keep_s)
        else:
            admitted = self._hazards(screen(reply, self.feed.expect, self.at), last)
        if admitted.doubt and admitted.frame.empty:
            raise Unavailable(admitted.doubt.reason)
        return admitted

    def _reference(self, reply: gpd.GeoDataFrame, last: gpd.GeoDataFrame | None) -> Admitted:
        """Old and new rows of a trail or a list of places do not mix, so one copy is kept whole."""
        if last is None:
            return Admitted(reply, None, len(reply), {}, 1)
        lost = len(last) - len(reply)
        doubt = self._doubt(_rows_lost(lost, len(last)) or _area_lost(last, reply), len(reply))
        if not doubt and self.feed.carry:
            reply = self.feed.carry(reply, last)
        return Admitted(last if doubt else reply, doubt, len(reply), {}, 1)

    def _accumulated(
        self, reply: Screened, last: gpd.GeoDataFrame | None, keep_s: float
    ) -> Admitted:
        """No reply can lose a row, and a row that comes again does not change its first copy."""
        rows = _stack(reply.rows.assign(retired=False), reply.ended.assign(retired=True))
        rows = rows.assign(unlisted_at=_no_dates(rows))
        rows[_FIRST_SEEN] = _no_dates(rows).fillna(pd.Timestamp(self.at).floor("ms"))
        if last is not None:
            rows = _stack(rows, last[last[_FIRST_SEEN] > self.at - timedelta(seconds=keep_s)])
        is_again = rows.bounds.assign(id=rows["id"], retired=rows["retired"]).duplicated(
            keep="last"
        )
        frame = rows[~is_again].sort_values([_FIRST_SEEN, "id"], ignore_index=True)
        return Admitted(frame, None, reply.received, reply.faults, 1)

    def _hazards(self, reply: Screened, last: gpd.GeoDataFrame | None) -> Admitted:
        expect = self.feed.expect
        old = self._still_current(reply.rows.iloc[:0] if last is None else last)
        new = _stack(reply.rows, _with_last_shapes(reply, old))
        if self.feed.carry and last is not None:
            new = self.feed.carry(new, last).reset_index(drop=True)

        successor = successors(old, new)
        gone = (successor < 0) & ~_have_ended(old, reply.ended)
        believed = (old["unlisted_at"].isna() & ~old[_UNCONFIRMED]).to_numpy()
        confirmed = np.isin(np.arange(len(new)), successor[believed])
        # Observations are replaced by newer ones, so only the fall in their number is a loss.
        replaced = int((~confirmed).sum()) if expect.observed_for_s else 0
        loss = (
            self._blindness(reply, last)
            or _rows_lost(int((gone & believed).sum()) - replaced, int(believed.sum()))
            or _area_lost(*_sharing_ids(old[believed], new))
        )
        doubt = self._doubt(loss, reply.received)

        new = new.assign(unlisted_at=_no_dates(new), **{_UNCONFIRMED: ~confirmed & bool(doubt)})
        held = old[gone & believed & bool(doubt)]
        unlisted = self._unlisted(old[gone & ~(believed & bool(doubt))], reply.received)
        share = self.status.share_with_shapes if doubt else reply.share_with_shapes
        frame = _stack(_stack(new, held), unlisted)
        return Admitted(frame, self._frozen(reply, doubt), reply.received, reply.faults, share)

    def _still_current(self, last: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
        """Without the rows that have ended by their own dates, which a reply may leave out."""
        old, _ = without_impossible_values(last, self.at)
        old["unlisted_at"] = old.get("unlisted_at", _no_dates(old))
        old[_UNCONFIRMED] = old.get(_UNCONFIRMED, False)
        over = is_outdated(old, self.feed.expect, self.at) | old.geometry.isna()
        if "ends_at" in old:
            over |= old["ends_at"] <= self.at
        return old[~over].reset_index(drop=True)

    def _blindness(self, reply: Screened, last: gpd.GeoDataFrame | None) -> _Loss | None:
        """A reply in which a new hazard could not be seen."""
        if self.feed.expect.never_empty and not reply.received and (last is None or len(last)):
            return _Loss("empty", "The feed lists nothing at all.")
        usual = self.status.share_with_shapes
        if last is None:
            is_blind = reply.share_with_shapes == 0
        else:
            is_blind = reply.share_with_shapes < usual * (1 - LARGE_LOSS)
        if is_blind:
            count = len(reply.shapeless)
            total = count + len(reply.rows)
            return _Loss("shapes", f"{count:,} of the feed's {total:,} records have no shapes.")
        return None

    def _doubt(self, loss: _Loss | None, received: int) -> Doubt | None:
        """None if there is no loss, or it has been accepted, or it has lasted long enough."""
        if loss is None or self._is_accepted(received):
            return None
        earlier = self.status.doubt
        since = earlier.since if earlier and earlier.kind != "frozen" else self.at
        until = since + timedelta(seconds=self.settings.feed_doubt_s)
        if loss.kind in _WEARS_OFF and self.at >= until:
            return None
        return Doubt(
            kind=loss.kind,
            reason=loss.reason,
            since=since,
            until=until if loss.kind in _WEARS_OFF else None,
            routine_s=self.feed.expect.refill_s,
            as_of=self.status.checked_at or self.at,
        )

    def _is_accepted(self, received: int) -> bool:
        """The operator accepts the reply that they saw, and not a shorter one that follows it."""
        return self.status.accepted_count is not None and received >= self.status.accepted_count

    def _frozen(self, reply: Screened, doubt: Doubt | None) -> Doubt | None:
        """Add the age of the data itself to any other doubt."""
        quiet_s, newest = self.feed.expect.quiet_s, reply.newest
        if quiet_s is None or not reply.received:
            return doubt
        if newest is None:
            reason = "The feed's records have no believable dates."
        elif self.at - newest > timedelta(seconds=quiet_s):
            reason = f"The feed is frozen: its newest record is from {newest:%Y-%m-%d}."
        else:
            return doubt
        as_of = newest or self.status.checked_at or self.at
        if doubt:
            return doubt.model_copy(update={"as_of": min(doubt.as_of, as_of)})
        earlier = self.status.doubt
        since = earlier.since if earlier else self.at
        return Doubt(kind="frozen", reason=reason, since=since, as_of=as_of)

    def _unlisted(self, gone: gpd.GeoDataFrame, received: int) -> gpd.GeoDataFrame:
        """The vanished rows that are still worth telling, each with the time it went."""
        if self._is_accepted(received):
            return gone.iloc[:0]
        since = gone["unlisted_at"].fillna(pd.Timestamp(self.at).floor("ms"))
        keep = timedelta(seconds=self.settings.feed_unlisted_s * self.feed.expect.unlisted_share)
        return gone.assign(unlisted_at=since)[since + keep > self.at]


def _have_ended(old: gpd.GeoDataFrame, ended: gpd.GeoDataFrame) -> NDArray[np.bool_]:
    """Named by ID, or by name and outline, since a zone's ID changes with its level."""
    placed = ended[~ended.geometry.isna()]
    named = old["id"].isin(ended["id"]).to_numpy()
    return named if placed.empty else named | (successors(old, placed) >= 0)


def _rows_lost(lost: int, had: int) -> _Loss | None:
    if lost >= FEWEST_LOST and lost > had * LARGE_LOSS:
        return _Loss("rows", f"{lost:,} of the feed's {had:,} records went at once.")
    return None


def _area_lost(old: gpd.GeoDataFrame, new: gpd.GeoDataFrame) -> _Loss | None:
    for before, after in zip(sizes(old), sizes(new), strict=True):
        if after.sum() < before.sum() * (1 - LARGE_LOSS):
            lost = 1 - after.sum() / before.sum()
            return _Loss("area", f"The feed's shapes lost {lost:.0%} of their size at once.")
    return None


def _sharing_ids(
    old: gpd.GeoDataFrame, new: gpd.GeoDataFrame
) -> tuple[gpd.GeoDataFrame, gpd.GeoDataFrame]:
    """One huge fire leaving the list is ordinary, so area is compared among those that stay."""
    return old[old["id"].isin(new["id"])], new[new["id"].isin(old["id"])]


def _with_last_shapes(reply: Screened, old: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """The rows that have lost their shapes, with the shapes that they last had."""
    if reply.shapeless.empty or old.empty:
        return reply.shapeless.iloc[:0]
    rows = reply.shapeless[~reply.shapeless["id"].isin(reply.rows["id"])]

    def key(frame: gpd.GeoDataFrame) -> "pd.Series[str]":
        # What follows a colon in an ID, such as a zone's level, may have changed as well.
        names = frame.reindex(columns=["name"])["name"].astype("str").fillna("")
        return frame["id"].astype("str").str.replace(":.*", "", regex=True) + ":" + names

    shapes = old[["geometry"]].assign(_key=key(old))
    rest = rows.drop(columns="geometry").assign(_key=key(rows)).drop_duplicates(["_key", "id"])
    return shapes.merge(rest, on="_key").drop(columns="_key")


def _stack(new: gpd.GeoDataFrame, kept: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """In the new rows' columns, since the kept ones may come from an earlier release."""
    if kept.empty:
        return new
    kept = kept[[name for name in new.columns if name in kept]]
    if new.empty:
        return kept.reindex(columns=new.columns).reset_index(drop=True)
    # Parquet cannot store a column that was numbers and is now text.
    differs = (new.dtypes[kept.columns] == "str") != (kept.dtypes == "str")
    if text := dict.fromkeys(kept.columns[differs], "str"):
        new, kept = new.astype(text), kept.astype(text)
    return gpd.GeoDataFrame(pd.concat([new, kept], ignore_index=True))


def _no_dates(frame: gpd.GeoDataFrame) -> "pd.Series[pd.Timestamp]":
    return pd.Series(pd.NaT, frame.index, dtype="datetime64[ms, UTC]")
