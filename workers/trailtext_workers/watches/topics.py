"""What watches look at. Kinds that share their feeds form a topic, which starts their keys."""

import contextlib
from collections.abc import Set

from trailtext.errors import TrailtextError
from trailtext.hazards import ALERT, CLOSURE, FIRE_KINDS, HEAT, MESSAGE, ORDER, HazardKind
from trailtext.hazards.registry import kinds
from trailtext.settings import Settings
from trailtext_workers.analysis import current
from trailtext_workers.analysis.cut import Topic
from trailtext_workers.context import Context
from trailtext_workers.feeds import snapshots
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.places.coverage import jurisdictions
from trailtext_workers.places.located import Located

FIRE = "fire"
TOPICS: dict[str, Topic] = {
    FIRE: current.FIRES,
    ORDER.name: current.ORDERS,
    MESSAGE.name: current.MESSAGES,
    CLOSURE.name: current.CLOSURES,
    HEAT.name: current.HEAT,
    ALERT.name: current.FIRE_ALERTS,
}
"""The built-in ones, whose snapshots a sweep reads itself."""


def topic_for(kind: str) -> str:
    if kind in FIRE_KINDS:
        return FIRE
    return kind if kind in TOPICS and kind != FIRE else f"added.{kind}"


def topic_of(key: str) -> str:
    return key.partition(":")[0]


def added_kinds(settings: Settings) -> list[HazardKind]:
    """The watched kinds of other sources, which a sweep asks through their retrievers."""
    return [kind for kind in kinds(settings).watched if topic_for(kind.name) not in TOPICS]


def feeds_of(topic: Topic, settings: Settings, codes: Set[str] | None = None) -> list[Feed]:
    regions = [r for r in topic.regions_on(settings) if codes is None or r.codes & codes]
    return [feed for region in regions for feed in region.feeds]


def subscribe(context: Context, located: Located, radius_miles: float) -> None:
    """Put each feed in range on the timer, as some wait to be needed. May raise `Pending`."""
    codes = jurisdictions(located) | jurisdictions(located, radius_miles)
    feeds = [feed for topic in TOPICS.values() for feed in feeds_of(topic, context.settings, codes)]
    with contextlib.suppress(TrailtextError):
        if feeds:
            snapshots.gather(context, feeds)
