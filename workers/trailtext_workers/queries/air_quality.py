"""Air quality from a monitor if there is one, or else from a model if the operator allows it."""

from collections.abc import Callable
from datetime import timedelta

from trailtext.errors import NotCovered, Unavailable
from trailtext.locales import words
from trailtext.queries.air_quality import AirQuality, GetAirQuality
from trailtext.records.base import now
from trailtext.records.gap import Gap
from trailtext.records.place import Place
from trailtext.types import Json
from trailtext_workers.analysis.monitors import nearest_reading
from trailtext_workers.context import Context
from trailtext_workers.feeds import air
from trailtext_workers.feeds.lookups import cell, remembered
from trailtext_workers.places.resolve import resolve

STALE_AFTER = timedelta(hours=3)


def answer(query: GetAirQuality, context: Context) -> AirQuality:
    place = resolve(context, query.location).place
    try:
        if context.settings.airnow_key:
            reading = _looked_up(context, place, air.measured)
        else:
            reading = nearest_reading(context, place)
    except (NotCovered, Unavailable) as gap:
        if not air.may_estimate(context.settings):
            raise
        reading = _looked_up(context, place, air.estimated)
        if isinstance(gap, Unavailable):
            reading.missing = [Gap(title=words("gap.air_monitors"))]
    reading.stale |= now() - reading.observed_at > STALE_AFTER
    return reading


def _looked_up(
    context: Context, place: Place, read: Callable[[Context, Place], AirQuality]
) -> AirQuality:
    def fetch() -> Json:
        return read(context, place).model_dump(mode="json", exclude={"place"})

    keep_s = context.settings.feed_refresh_s
    held = remembered(context, f"air {read.__name__} {cell(place)}", keep_s, fetch)
    return AirQuality.model_validate(held | {"place": place})
