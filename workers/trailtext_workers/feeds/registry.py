"""Every snapshot feed."""

from trailtext.settings import Settings
from trailtext_workers.feeds import gnis, pcta, wfigs
from trailtext_workers.feeds.feed import Feed

BUILT_IN = [
    wfigs.PERIMETERS,
    wfigs.INCIDENTS,
    pcta.PCT,
    gnis.GNIS,
]


def feeds(settings: Settings) -> dict[str, Feed]:
    """By name."""
    return {feed.name: feed for feed in BUILT_IN}
