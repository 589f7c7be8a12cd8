"""The feed of each source that the operator has added."""

import hashlib
from functools import partial

from trailtext.settings import Settings
from trailtext.sources.added.base import AddedSource
from trailtext.sources.added.listed import Listed
from trailtext.sources.added.listing import Listing
from trailtext.sources.added.plugin import PluginSource
from trailtext.sources.registry import sources
from trailtext_workers.feeds.added import listed, plugin
from trailtext_workers.feeds.feed import DAY_S, HOUR_S, Expectations, Feed, Pace


def added_feeds(settings: Settings) -> list[Feed]:
    return [feed_of(each) for each in sources(settings).values() if issubclass(each, AddedSource)]


def feed_of(source: type[AddedSource]) -> Feed:
    if issubclass(source, Listed):
        # An edited source gets a new feed, so that the snapshot of its old address is never read.
        name = f"{source.name}-{_fingerprint(source.listing)}"
        fetch = partial(listed.fetch, source.listing)
    else:
        assert issubclass(source, PluginSource)
        name, fetch = f"plugin-{source.name}", partial(plugin.fetch, source)
    every_s = source.refresh_s
    return Feed(
        name,
        source.title,
        fetch,
        lambda _: Pace(every_s, max(HOUR_S, 3 * every_s), max(DAY_S, 6 * every_s)),
        on_demand=True,
        expect=Expectations(
            source.quiet_s, source.never_empty, unlisted_share=int(source.role == "hazard")
        ),
    )


def _fingerprint(listing: Listing) -> str:
    """Newer keys count only when they are set, so that older snapshots are still found."""
    fields, parts = listing.fields, {"url", "where", "fields", "credit"}
    recipe = listing.model_dump_json(include=parts, exclude={"fields": {"lat", "lon"}})
    recipe += "".join(str(part) for part in (listing.file, fields.lat, fields.lon) if part)
    return hashlib.sha256(recipe.encode()).hexdigest()[:6]
