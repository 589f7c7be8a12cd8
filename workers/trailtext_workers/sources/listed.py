"""What one of the operator's own sources holds near a place."""

from dataclasses import replace

from trailtext.records.base import now
from trailtext.sources.listed import Listed
from trailtext.sources.listing import EVERYWHERE
from trailtext_workers.analysis.cut import Region, Topic, cut
from trailtext_workers.context import Context
from trailtext_workers.feeds.listed import feed_of
from trailtext_workers.places.coverage import US
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved

_GROUPS = {"US": US, EVERYWHERE: US | {"BC", "elsewhere"}}


def retrieve(source: Listed, context: Context) -> Retrieved:
    listing = source.listing
    codes = {code for entry in listing.coverage for code in _GROUPS.get(entry, {entry})}
    topic = Topic(
        source.title,
        [Region(codes, [feed_of(listing)], listing.credit)],
        f"This source covers only {', '.join(listing.coverage)}. Ask the local authorities.",
    )
    found = cut(context, topic, resolve(context, source.location), source.radius_miles)
    current = found.frame[~(found.frame["ends_at"] <= now())]
    return replace(found, frame=current).confirmed().retrieved()
