"""Cutting what is near a place from regional snapshots, and knowing what the cut cannot show."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import geopandas as gpd
import pandas as pd

from trailtext.errors import NotCovered, Unavailable
from trailtext.locales import words
from trailtext.records.gap import Gap, distinct
from trailtext.settings import Settings
from trailtext.style import Words
from trailtext_workers.analysis.nearby import Index
from trailtext_workers.context import Context
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.snapshots import Gathered, gather
from trailtext_workers.places.boundaries import ELSEWHERE
from trailtext_workers.places.coverage import jurisdictions
from trailtext_workers.places.located import Located
from trailtext_workers.retrieved import Retrieved

_BORDER_MILES = 1
"""How far off the outline of a state may be."""


def stack(parts: Sequence[gpd.GeoDataFrame]) -> gpd.GeoDataFrame:
    return gpd.GeoDataFrame(pd.concat(parts, ignore_index=True))


@dataclass(frozen=True)
class Region:
    """The feeds that together cover some states or provinces."""

    codes: Set[str]
    feeds: Sequence[Feed]
    credit: str
    title: Words | None = None
    """Stands for its feeds when all of them are missing."""
    redundant: bool = False
    """Each of its feeds sees all of it, so one is enough to say "none reported"."""
    extra: bool = False
    """It only adds to another region's feeds, so "none reported" does not wait on it."""


@dataclass(frozen=True)
class Topic:
    title: Words
    """Completes "could not check ... in WA"."""
    regions: Sequence[Region]
    ask_instead: str
    """What a place that no region covers is told."""
    merge: Callable[[Sequence[gpd.GeoDataFrame]], gpd.GeoDataFrame] = stack
    spill_miles: float = 0
    """How near such a place a covered neighbour's rows must be to be reported all the same."""
    abroad: Words | None = None
    """What is missing when a search reaches another country's ground."""

    def regions_on(self, settings: Settings) -> list[Region]:
        """Without those whose feeds a setting has switched off."""
        return [r for r in self.regions if all(feed.is_on(settings) for feed in r.feeds)]


@dataclass(frozen=True)
class Cut:
    located: Located
    radius_miles: float
    frame: gpd.GeoDataFrame
    """Nearest first, with `distance_miles`. It may be shared: copy it before changing it."""
    credit: str
    checked_at: datetime
    stale: bool
    missing: list[Gap]
    if_empty: Unavailable | NotCovered | None = None
    """Set when having no rows would not mean "none reported". Raise it if you filter all out."""

    def confirmed(self) -> "Cut":
        if self.if_empty and not len(self.frame):
            raise self.if_empty
        return self

    def retrieved(self, **fields: Any) -> Retrieved:
        """As a layer that counts its distinct IDs. `fields` are further fields of `Retrieved`."""
        return Retrieved(
            self.frame,
            feature_count=self.frame["id"].nunique(),
            place=self.located.place,
            radius_miles=self.radius_miles,
            checked_at=self.checked_at,
            stale=self.stale,
            missing=self.missing,
            credit=self.credit,
            **fields,
        )


class _Index:
    """Most places have nothing near them, and building an empty frame would be most of the work."""

    def __init__(self, frame: gpd.GeoDataFrame) -> None:
        self._frame = frame
        self._index = Index(frame)
        self._nothing = frame.iloc[:0].assign(distance_miles=0.0)

    def within(self, located: Located, radius_miles: float) -> gpd.GeoDataFrame:
        rows, gaps = self._index.search(located.shape, radius_miles)
        if not len(rows):
            return self._nothing
        return self._frame.iloc[rows].reset_index(drop=True).assign(distance_miles=gaps.miles)


def cut(context: Context, topic: Topic, located: Located, radius_miles: float) -> Cut:
    """Reads only the feeds that the search reaches. Raises `NotCovered`, `Unavailable`, `Pending`.

    No rows means none reported: the feeds of the place's own region have all been read.
    """
    home, available = jurisdictions(located), topic.regions_on(context.settings)
    own = [region for region in available if region.codes & home and not region.extra]
    search_miles = radius_miles if own else min(radius_miles, topic.spill_miles)
    reach = home | jurisdictions(located, max(search_miles, _BORDER_MILES))
    regions = [region for region in available if region.codes & reach]
    not_covered = NotCovered(topic.ask_instead)
    if not regions:
        raise not_covered
    try:
        gathered = gather(context, _feeds(regions))
    except Unavailable:
        if own:
            raise
        raise not_covered from None
    blind = [region for region in own if not _can_see(region, gathered)]
    failure = (
        Unavailable(f"Could not check {_missing(blind, gathered)[0].title['en']}.")
        if blind
        else None
    )
    if failure and not any(feed.name in gathered.snapshots for feed in _feeds(own)):
        raise failure
    parts = [snapshot.frame for snapshot in gathered.snapshots.values()]
    name = "merged:" + ",".join(gathered.snapshots)
    index = context.cached(name, gathered.version, lambda: _Index(topic.merge(parts)))
    read = [r for r in regions if any(feed.name in gathered.snapshots for feed in r.feeds)]
    abroad = []
    if topic.abroad and ELSEWHERE in reach - home:
        abroad.append(Gap(title=topic.abroad, reason="not_covered"))
    return Cut(
        located,
        radius_miles,
        index.within(located, search_miles),
        credit=", ".join(dict.fromkeys(region.credit for region in read)),
        checked_at=gathered.checked_at,
        stale=gathered.stale,
        missing=_missing(regions, gathered) + uncovered(topic, home) + abroad,
        if_empty=failure if own else not_covered,
    ).confirmed()


def uncovered(topic: Topic, home: Set[str]) -> list[Gap]:
    """The parts of a place that no region covers, if there are any."""
    rest = set(home).difference(*(region.codes for region in topic.regions))
    if not rest:
        return []
    if ELSEWHERE in rest or len(rest) > 3:
        title = words("gap.in_part", what=topic.title)
    else:
        title = words("gap.in_states", what=topic.title, codes="/".join(sorted(rest)))
    return [Gap(title=title, reason="not_covered")]


def _feeds(regions: Sequence[Region]) -> list[Feed]:
    return list({feed.name: feed for region in regions for feed in region.feeds}.values())


def _can_see(region: Region, gathered: Gathered) -> bool:
    enough = any if region.redundant else all
    return enough(feed.name in gathered.snapshots for feed in region.feeds)


def _missing(regions: Sequence[Region], gathered: Gathered) -> list[Gap]:
    titles: list[Words] = []
    for region in regions:
        absent = [feed.title for feed in region.feeds if feed.name not in gathered.snapshots]
        titles += [region.title] if region.title and len(absent) == len(region.feeds) else absent
    return distinct([Gap(title=title) for title in titles])
