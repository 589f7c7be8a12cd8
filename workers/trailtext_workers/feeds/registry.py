"""Every snapshot feed."""

from trailtext.settings import Settings
from trailtext_workers.feeds import (
    airnow,
    bcws,
    cwfis,
    evacuations,
    firms,
    gnis,
    hms,
    ipaws,
    lands,
    long_trails,
    nws_alerts,
    nws_relay,
    shelters,
    usfs,
    wfigs,
)
from trailtext_workers.feeds.added.registry import added_feeds
from trailtext_workers.feeds.feed import Feed

BUILT_IN = [
    wfigs.PERIMETERS,
    wfigs.INCIDENTS,
    *long_trails.FEEDS.values(),
    *bcws.FEEDS,
    *cwfis.FEEDS,
    *firms.FEEDS,
    *evacuations.FEEDS,
    ipaws.IPAWS,
    nws_relay.RELAY,
    *usfs.FEEDS,
    hms.SMOKE,
    nws_alerts.FIRE_ALERTS,
    shelters.SHELTERS,
    airnow.MONITORS,
    gnis.GNIS,
    *lands.FEEDS,
]


def feeds(settings: Settings) -> dict[str, Feed]:
    """Those that are on, by name."""
    every = (*BUILT_IN, *long_trails.of_home_trail(settings), *added_feeds(settings))
    return {feed.name: feed for feed in every if feed.is_on(settings)}
