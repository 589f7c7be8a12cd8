"""The forecast for the 2.5 km cell that a place lies in."""

from datetime import timedelta

from trailtext.errors import NotCovered, Unavailable
from trailtext.queries.forecast import Forecast, GetForecast
from trailtext.records.base import now
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.feeds import nws
from trailtext_workers.feeds.lookups import remembered
from trailtext_workers.places.coverage import US, jurisdictions
from trailtext_workers.places.resolve import resolve

PERIODS = 4
STALE_AFTER = timedelta(hours=18)


def answer(query: GetForecast, context: Context) -> Forecast:
    located = resolve(context, query.location)
    if not jurisdictions(located, 1) & US:
        raise NotCovered(nws.ASK_ELSEWHERE)
    point = nws.known_point(context, located.place)

    def fetch() -> Json:
        return nws.outlook(context.http, point).model_dump(mode="json")

    keep_s = context.settings.feed_refresh_s
    outlook = nws.Outlook.model_validate(
        remembered(context, f"forecast {point.forecast}", keep_s, fetch)
    )
    periods = [period for period in outlook.periods if period.ends_at > now()]
    if not periods:
        raise Unavailable("The weather service's forecast for this place is out of date.")
    return Forecast(
        place=located.place,
        periods=periods[:PERIODS],
        issued_at=outlook.issued_at,
        elevation_ft=outlook.elevation_ft,
        stale=now() - outlook.issued_at > STALE_AFTER,
    )
