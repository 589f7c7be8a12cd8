"""What is reported near a place now. Each reads snapshots, so no position leaves the server."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import geopandas as gpd

from trailtext import hazards
from trailtext.errors import NotCovered, Unavailable
from trailtext.locales import words
from trailtext.records.base import now
from trailtext.records.gap import Gap
from trailtext_workers.analysis.cut import Cut, Region, Topic, cut, stack, uncovered
from trailtext_workers.analysis.nearby import within
from trailtext_workers.context import Context
from trailtext_workers.feeds import (
    bcws,
    cap,
    cwfis,
    evacuations,
    firms,
    hms,
    ipaws,
    nws,
    nws_alerts,
    nws_relay,
    usfs,
)
from trailtext_workers.feeds.entered import entered_closures
from trailtext_workers.feeds.fires import US_FEEDS, merge
from trailtext_workers.feeds.snapshots import read
from trailtext_workers.places.coverage import CANADA, US, jurisdictions
from trailtext_workers.places.located import Located


def _distinct(parts: Sequence[gpd.GeoDataFrame]) -> gpd.GeoDataFrame:
    return stack(parts).drop_duplicates("id", ignore_index=True)


FIRES = Topic(
    words("gap.fires"),
    [
        Region(US, US_FEEDS, "NIFC WFIGS"),
        Region({"BC"}, bcws.FEEDS, "BC Wildfire Service", words("gap.fires_bc")),
        Region(CANADA - {"BC"}, [cwfis.FIRES], cwfis.CREDIT),
        Region(CANADA - {"BC"}, [cwfis.OUTLINES], cwfis.CREDIT, extra=True),
        # BC's own service leaves out the fires in its national parks.
        Region({"BC"}, [cwfis.FIRES], cwfis.CREDIT, extra=True),
    ],
    "No fire source covers this place. Ask the local fire service.",
    merge,
    abroad=words("gap.fires_abroad"),
)
HEAT = Topic(
    words("gap.heat"),
    [
        Region(codes, feeds, "NASA FIRMS", words(title), redundant=True)
        for codes, feeds, title in (
            (US - {"AK", "PR", "VI", "GU", "AS", "MP"}, firms.USA, "gap.heat"),
            (CANADA, firms.CANADA, "gap.heat_canada"),
            ({"AK"}, firms.ALASKA, "gap.heat_alaska"),
        )
    ],
    "Satellite heat is read only for the US and Canada. Ask the local fire service.",
    _distinct,
)
ORDERS = Topic(
    words("gap.evacuations"),
    [
        Region({"CA"}, [evacuations.CALIFORNIA], "Cal OES"),
        Region({"OR"}, [evacuations.OREGON], "Oregon OEM"),
        Region({"BC"}, [evacuations.BC], "Province of BC"),
    ],
    "Evacuation orders cannot be seen here. Ask the county sheriff or local emergency management.",
)
MESSAGES = Topic(
    hazards.MESSAGE.many,
    [Region(US, [ipaws.IPAWS], "FEMA IPAWS"), Region(US, [nws_relay.RELAY], "NWS")],
    "Official messages are read only for the US. Ask local emergency management.",
    cap.in_force,
)
CLOSURES = Topic(
    words("gap.closures"),
    [
        Region(
            {"OR", "WA"},
            usfs.FEEDS,
            "USFS",
            words("gap.closures_usfs"),
        )
    ],
    "Closures cannot be seen here. Ask the ranger district or park, or see closures.pcta.org.",
    spill_miles=math.inf,
)
SMOKE = Topic(
    words("gap.smoke"),
    [Region((US - {"GU", "AS", "MP"}) | CANADA, [hms.SMOKE], "NOAA HMS")],
    "Smoke is read only for the US and Canada. Ask the local weather service.",
)
FIRE_ALERTS = Topic(
    words("gap.alerts"),
    [Region(US, [nws_alerts.FIRE_ALERTS], "NWS")],
    nws.ASK_ELSEWHERE,
)


def fires(context: Context, located: Located, radius_miles: float) -> Cut:
    return cut(context, FIRES, located, radius_miles)


def heat(context: Context, located: Located, radius_miles: float) -> Cut:
    return cut(context, HEAT, located, radius_miles)


def orders(context: Context, located: Located, radius_miles: float) -> Cut:
    return cut(context, ORDERS, located, radius_miles)


def messages(context: Context, located: Located, radius_miles: float) -> Cut:
    """They are never claimed as coverage, so ground beyond the border is no gap in it."""
    found = cut(context, MESSAGES, located, radius_miles)
    return replace(found, missing=[gap for gap in found.missing if gap.reason == "unavailable"])


def smoke(context: Context, located: Located, radius_miles: float) -> Cut:
    return cut(context, SMOKE, located, radius_miles)


def closures(context: Context, located: Located, radius_miles: float) -> Cut:
    """The Forest Service's and the operator's. The operator's alone can never show "none"."""
    entered = entered_closures(context)
    near = None if entered is None else within(entered, located, radius_miles)
    if near is None or near.empty:
        return cut(context, CLOSURES, located, radius_miles)
    credit = ", ".join(near["issuer"].fillna("Trailtext").unique())
    try:
        official = cut(context, CLOSURES, located, radius_miles)
    except (NotCovered, Unavailable) as gap:
        is_down = isinstance(gap, Unavailable)
        missing = (
            [Gap(title=CLOSURES.title)] if is_down else uncovered(CLOSURES, jurisdictions(located))
        )
        return Cut(located, radius_miles, near, credit, now(), False, missing, gap)
    both = stack([near, official.frame]).sort_values("distance_miles", ignore_index=True)
    names = f"{official.credit}, {credit}".split(", ")
    return replace(official, frame=both, credit=", ".join(dict.fromkeys(names)))


def fire_alerts(context: Context, located: Located, radius_miles: float) -> Cut:
    """Red flag warnings and their kin that have not ended. Rows of one alert share an `id`."""
    found = cut(context, FIRE_ALERTS, located, radius_miles)
    found = replace(found, frame=found.frame[~(found.frame["ends_at"] <= now())])
    # An alert whose zone has no shape yet could be anywhere in the state that starts its code.
    alerts = read(context, nws_alerts.FIRE_ALERTS).frame
    unplaced = alerts[alerts.geometry.isna() & ~(alerts["ends_at"] <= now())]
    if len(unplaced) and set(unplaced["zone"].str[:2]) & jurisdictions(located, radius_miles):
        zones = Gap(title=words("gap.red_flag_zones"))
        failure = Unavailable("A fire weather alert is out in this state, but not its outline.")
        found = replace(found, missing=[*found.missing, zones], if_empty=failure)
    return found.confirmed()


CUTTERS: dict[str, Callable[[Context, Located, float], Cut]] = {
    hazards.WILDFIRE.name: fires,
    hazards.ORDER.name: orders,
    hazards.MESSAGE.name: messages,
    hazards.CLOSURE.name: closures,
    hazards.HEAT.name: heat,
    hazards.ALERT.name: fire_alerts,
}
"""By the name of the kind. They spare a check the work that only a layer needs."""
