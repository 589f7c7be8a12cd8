"""Official emergency messages near a place."""

from dataclasses import replace

from trailtext.hazards.message import MESSAGE
from trailtext.sources.message import Messages
from trailtext_workers.analysis.cut import Region, Topic, cut
from trailtext_workers.context import Context
from trailtext_workers.feeds import cap
from trailtext_workers.feeds.ipaws import IPAWS
from trailtext_workers.feeds.nws_relay import RELAY
from trailtext_workers.places.coverage import US
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved

_REGIONS = (Region(US, [IPAWS], "FEMA IPAWS"), Region(US, [RELAY], "NWS"))


def retrieve(source: Messages, context: Context) -> Retrieved:
    topic = Topic(
        MESSAGE.many,
        [region for region in _REGIONS if region.feeds[0].is_on(context.settings)],
        "Official messages are read only for the US. Ask local emergency management.",
        cap.in_force,
    )
    found = cut(context, topic, resolve(context, source.location), source.radius_miles)
    # They are never claimed as coverage, so ground beyond the border is no gap in it.
    outages = [gap for gap in found.missing if gap.reason == "unavailable"]
    return replace(found, missing=outages).retrieved(
        note="Most orders are not sent this way, so none is not an all-clear."
    )
