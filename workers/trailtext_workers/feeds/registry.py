"""Every snapshot feed."""

from trailtext.settings import Settings
from trailtext_workers.feeds import (
    bcws,
    evacuations,
    firms,
    gnis,
    hms,
    lands,
    long_trails,
    nws_alerts,
    usfs,
    wfigs,
)
from trailtext_workers.feeds.added import added_feeds
from trailtext_workers.feeds.feed import Feed

BUILT_IN = [
    wfigs.PERIMETERS,
    wfigs.INCIDENTS,
    *long_trails.FEEDS.values(),
    *bcws.FEEDS,
    *firms.FEEDS,
    *evacuations.FEEDS,
    *usfs.FEEDS,
    hms.SMOKE,
    nws_alerts.FIRE_ALERTS,
    gnis.GNIS,
    *lands.FEEDS,
]


def feeds(settings: Settings) -> dict[str, Feed]:
    """By name."""
    return {feed.name: feed for feed in (*BUILT_IN, *added_feeds(settings))}
