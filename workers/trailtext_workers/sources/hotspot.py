"""Satellite heat near a place, with each detection's age."""

from dataclasses import replace

from trailtext.records.base import now
from trailtext.sources.hotspot import Hotspots
from trailtext_workers.analysis import current
from trailtext_workers.context import Context
from trailtext_workers.feeds.feed import HOUR_S
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Hotspots, context: Context) -> Retrieved:
    found = current.heat(context, resolve(context, source.location), source.radius_miles)
    # Whole hours, so that the same heat makes the same layer from one minute to the next.
    age_hours = (now() - found.frame["observed_at"]).dt.total_seconds() // HOUR_S
    return replace(found, frame=found.frame.assign(age_hours=age_hours.clip(0))).retrieved(
        note="Heat is unconfirmed. Cloud and the hours between passes hide fire."
    )
