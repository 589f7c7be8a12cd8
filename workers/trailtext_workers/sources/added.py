"""What a source that the operator has added holds near a place."""

from dataclasses import replace

from trailtext.geography.jurisdictions import JURISDICTIONS
from trailtext.records.base import now
from trailtext.sources.added.base import EVERYWHERE, AddedSource
from trailtext_workers.analysis.cut import Region, Topic, cut
from trailtext_workers.context import Context
from trailtext_workers.feeds.added.registry import feed_of
from trailtext_workers.places.boundaries import ELSEWHERE
from trailtext_workers.places.coverage import US
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved

_GROUPS = {"US": US, EVERYWHERE: {*JURISDICTIONS, ELSEWHERE}}


def retrieve(source: AddedSource, context: Context) -> Retrieved:
    codes = {code for entry in source.coverage for code in _GROUPS.get(entry, {entry})}
    topic = Topic(
        source.title,
        [Region(codes, [feed_of(type(source))], source.credit)],
        f"This source covers only {', '.join(source.coverage)}. Ask the local authorities.",
    )
    found = cut(context, topic, resolve(context, source.location), source.radius_miles)
    current = found.frame[~(found.frame["ends_at"] <= now())]
    return replace(found, frame=current).confirmed().retrieved()
