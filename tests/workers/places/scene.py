"""Made-up fires and orders around Los Angeles and on the PCT, and a way to ask about texts."""

import re
from dataclasses import replace

from tests.standins.arcgis import serve_fires
from tests.standins.hazards import box, ca_zone, serve_evacuations
from trailtext.queries.places import FindPlaces
from trailtext.records.place import Hints
from trailtext_cli.sample.wfigs import Fire
from trailtext_workers.feeds import evacuations, snapshots
from trailtext_workers.feeds.fires import US_FEEDS
from trailtext_workers.queries import places

FIRES = [
    Fire("Eaton", -118.09, 34.21, 14_000, 27, state="CA"),
    Fire("Palisades", -118.58, 34.08, 23_000, 15, state="CA"),
    Fire("Sunset", -118.40, 34.10, 0.5, state="CA"),
    Fire("Shelly", -123.06, 41.47, 15_000, 10, state="CA"),
    Fire("Upper Applegate 3900", -123.04, 42.17, 890, 46, state="OR"),
    Fire("1980 Slide Ranch", -120.7, 46.35, 3_072, 75),
    Fire("Park", -121.75, 40.05, 400_000, 40, state="CA"),
]
_REQUEST = re.compile(
    r"\b(?:fires?|wildfires?|smoke|evac\w*|orders?|burning|map|weather|wind|closures?|alerts?|watch"
    r"|incendios?|humo|update)\b",
    re.IGNORECASE,
)


def set_scene(context, mirror):
    serve_fires(
        mirror, [f.perimeter(box(f.lon, f.lat, (f.acres / 2560) ** 0.5), f.acres) for f in FIRES]
    )
    serve_evacuations(mirror, ca=[ca_zone(-118.13, 34.19), ca_zone(-118.55, 34.07)])
    for feed in (*US_FEEDS, *evacuations.FEEDS):
        snapshots.refresh(context, feed)


def found_in(context, text, told=(), choice=None, **hints):
    """As the planner asks, with the words of the request marked as understood."""
    understood = [match.span() for match in _REQUEST.finditer(text)]
    query = FindPlaces(
        text=text, about_fires="big" in text, understood=understood, told=list(told), choice=choice
    )
    # As in a job, each feed's status is read from Redis once.
    return places.answer(query, replace(context, hints=Hints(**hints), _read_once={}))


def summary(context, text, **options):
    """A namesake that was chosen has a star, and words that are not known a question mark."""
    found = found_in(context, text, **options)
    return "; ".join(
        [
            *(named.place.name + "*" * named.place.chosen for named in found.places),
            *(f"{fire.name} Fire" for fire in found.fires),
            *(problem.status for problem in found.unsettled),
            *(f"{text[slice(*span)]}?" for span in found.unknown),
        ]
    )
