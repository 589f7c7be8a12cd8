"""The main plan: fetch what a text asks about its places and fires, and measure it."""

import math
from dataclasses import dataclass, replace
from typing import get_args

from babel.dates import get_day_names

from trailtext.hazards import ALERT, CLOSURE, HEAT, ORDER, PLANNED_BURN, SMOKE, WILDFIRE
from trailtext.hazards.registry import kinds
from trailtext.queries.air_quality import GetAirQuality
from trailtext.queries.fire import DescribeFire, FireDetails
from trailtext.queries.forecast import GetForecast
from trailtext.queries.places import NamedPlace
from trailtext.queries.proximity import AHEAD_MILES, MeasureProximity
from trailtext.reading.inbound import read_text
from trailtext.reading.keywords import words_of
from trailtext.records.place import Position, Stretch
from trailtext.sources.heatmap import Heatmap
from trailtext.sources.satellite import SatelliteBase
from trailtext.sources.shelter import Shelters
from trailtext.sources.trail import Trail
from trailtext.types import Heading, Json
from trailtext_api.planner import recall
from trailtext_api.planner.calls import Asked, call_once
from trailtext_api.planner.request import MEASUREMENTS, Request, clause_of, today
from trailtext_api.planner.subject import Subject, find_names
from trailtext_api.replies.absences import FAR_FIRES
from trailtext_api.replies.references import REPORT, Cite
from trailtext_api.replies.situation import is_wide
from trailtext_api.session import Session

_FASTEST_MILES_PER_DAY = 25
_USUAL_MILES, _FARTHEST_MILES = 30, 100
_TRAIL_TOWN_MILES = 50
"""Hikers ask about closures from towns this far from them."""
_IN_SIGHT_MILES = 50
"""A column of smoke can be seen from this far."""
_NEXT_DOOR_MILES, _PASSING_MILES = 2, 15
_MILES_PER_DEGREE = 69
_TOOLS = {
    "weather": (GetForecast.tool, ALERT.tool),
    "wind": (GetForecast.tool, ALERT.tool),
    "air": (GetAirQuality.tool, SMOKE.tool),
    SMOKE.name: (GetAirQuality.tool,),
    "smoke_source": (HEAT.tool,),
    "density": (Heatmap.tool,),
    "shelters": (Shelters.tool,),
    "going_home": (ORDER.tool,),
}
_QUERIES = (GetForecast.tool, GetAirQuality.tool)
_WITHOUT_FIRES = {"weather", "air", "shelters", ALERT.name}
"""Asked alone, these need no layer of fires. The place check still finds any that is near."""


@dataclass(frozen=True)
class _Ground:
    """A place as the tools are given it."""

    spot: str
    area: str
    """With the trail ahead of it."""
    is_on_trail: bool
    measuring: Json


def tools_for(session: Session, request: Request) -> list[str]:
    known = kinds(session.settings)
    tools = [kind.tool for kind in known.values() if kind.name in request.kinds and kind.tool]
    return tools + [tool for name in _TOOLS if request.asks(name) for tool in _TOOLS[name]]


async def report(session: Session, request: Request, subject: Subject) -> list[Cite]:
    tools = tools_for(session, request)
    asked = [(DescribeFire.tool, fire) for fire in subject.fires[:3]]
    described = [d for call in await call_once(session, *asked) if (d := call.found(FireDetails))]
    places = subject.places or await _by_the_fire(session, request, subject, described, tools)
    wants_news = request.is_travelling or "report" in request.inbound.requests
    is_narrow = tools and request.lookups - {"report"} <= _WITHOUT_FIRES and not wants_news
    if not is_narrow or subject.fires:
        tools.insert(0, WILDFIRE.tool)
    if subject.is_remembered and request.asks("the_trail", "rejoin") and not subject.fires:
        places = [await _trail_near(session, named) for named in places]
    last = session.conversation.place
    goes_on = last and last.kind == "trail" and request.asks("same_again")
    if (goes_on or request.asks("the_trail")) and not subject.is_remembered:
        places = [await _trail_through(session, named) for named in places]
    places = [await _walked_from(session, request, named) for named in places[:1]] + places[1:]
    radius_miles = request.where.radius_miles or _reaching(subject)
    is_off_trail = any(n.place.kind == "point" and not n.place.stretch for n in subject.places[:1])
    if is_off_trail and request.asks(CLOSURE.name) and not request.asks("roads", "a_road"):
        radius_miles = radius_miles or _TRAIL_TOWN_MILES
    if request.asks("smoke_source"):
        radius_miles = radius_miles or _IN_SIGHT_MILES
    if places and subject.is_remembered and request.asks("onward"):
        request, places, radius_miles = await _onward(session, request, places[0])
    grounds = [
        _ground(session, request, named, is_start=named is places[0])
        for named in _apart(session, request, places)
    ]
    asked = [each for g in grounds for each in _asks(request, tools, g, radius_miles)]
    asked += [(SatelliteBase.tool, {})] * bool(grounds and request.asks("imagery"))
    calls = await call_once(session, *asked)
    if any(call.layer_id and call.status in ("queued", "fetching") for call in calls):
        near_only = {} if request.asks(*FAR_FIRES, "where_is_it") else {"beyond": False}
        measuring = (ground.measuring | near_only for ground in grounds)
        await session.call("planner", *((MeasureProximity.tool, each) for each in measuring))
    return _cites(session, request, subject, tools, grounds)


def _cites(
    session: Session, request: Request, subject: Subject, tools: list[str], grounds: list[_Ground]
) -> list[Cite]:
    measured = [name for name in MEASUREMENTS if request.asks(name)]
    if request.asks("growth_map", "animate") and "growth" not in measured:
        measured.append("growth")
    if "compare" in measured and not (subject.fires or subject.is_remembered):
        measured.remove("compare")
    cites: list[Cite] = [*measured]
    is_walker = any(n.place.stretch and n.place.kind == "point" for n in subject.places)
    if request.asks("ahead") and is_walker and "heading" not in grounds[0].measuring:
        cites.append("side")
    cites += ["nearest"] * (request.asks("where_is_it") and not subject.fires)
    cites += ["length"] * (request.asks("how_long") and request.asks(CLOSURE.name))
    cites += ["size"] * (request.asks("details") and not request.asks("containment"))
    cites += ["out"] * request.asks("is_out")
    cites += ["containment"] * request.asks("containment")
    cites += ["issuer"] * request.asks("issuer")
    cites += ["count"] * (request.asks("how_many") and request.asks(WILDFIRE.name))
    cites += ["burn"] * request.asks(PLANNED_BURN.name)
    if GetForecast.tool in tools:
        alerts = [call.result or {} for call in session.turn.calls if call.name == ALERT.tool]
        cites += [ALERT.name] * any(receipt.get("featureCount") for receipt in alerts)
        days = _days_asked(session, request)
        cites += ["rain"] * request.asks("rain")
        cites += ["forecast_tonight"] * (request.asks("tonight") and 0 in days)
        cites += [f"forecast_{number}" for number in days] or ["forecast"]
    cites += ["air"] * request.asks("air")
    cites += sorted(request.kinds - {WILDFIRE.name})
    cites += ["air"] * request.asks(SMOKE.name)
    if any(named.between for named in subject.places):
        cites.append("roads")
    is_one_question = subject.is_remembered and measured and len(tools) == 1
    return cites if is_one_question and grounds else [*cites, REPORT]


async def _by_the_fire(
    session: Session,
    request: Request,
    subject: Subject,
    described: list[FireDetails],
    tools: list[str],
) -> list[NamedPlace]:
    """Where to look for whatever else is asked about a fire: its nearest town, or the trail."""
    if not described:
        return []
    town = described[0].place
    is_of_a_closure = request.asks(CLOSURE.name) and not request.asks("roads", "a_road")
    if subject.trail or request.asks("the_trail") or request.where.heading or is_of_a_closure:
        trail = subject.trail.location if subject.trail else _usual_trail(session)
        names = await find_names(session, f"{trail} near {town.name}")
        if names and names.found.places:
            return names.found.places[:1]
    has_orders = described[0].orders and described[0].orders.hazards
    is_told = {WILDFIRE.tool, *([ORDER.tool] if has_orders else [])}
    if is_told.issuperset(tools) and not request.wants_picture:
        return []
    return [NamedPlace(place=town, span=(0, 0), location=town.name)]


def _usual_trail(session: Session) -> str:
    place = session.conversation.place
    return place.stretch.trail_name if place and place.stretch else session.settings.home_trail


async def _at_mile(session: Session, stretch: Stretch, mile: float) -> NamedPlace | None:
    names = await find_names(session, f"{stretch.trail_name} mile {mile:.0f}")
    return next(iter(names.found.places), None) if names else None


async def _trail_near(session: Session, named: NamedPlace, going: str = "") -> NamedPlace:
    """The trail beside a town, or the town if there is none."""
    if named.place.kind != "point" or named.place.stretch:
        return named
    names = await find_names(session, f"{_usual_trail(session)} near {named.place.name}{going}")
    found = names.found.places[:1] if names else []
    return next((each for each in found if each.place.stretch), named)


async def _trail_through(session: Session, named: NamedPlace) -> NamedPlace:
    """To someone who asks about the trail, a state is the trail's share of it."""
    if named.place.kind != "region" or not is_wide(named.place):
        return named
    names = await find_names(session, f"{_usual_trail(session)} in {named.place.name}")
    return next(
        (each for each in (names.found.places if names else []) if each.place.stretch), named
    )


async def _walked_from(session: Session, request: Request, named: NamedPlace) -> NamedPlace:
    """Someone who is heading north from a town beside a trail asks about that trail."""
    place, heading = named.place, request.where.heading
    stretch, was_there = place.stretch, request.where.days_ago and request.asks("someone_else")
    if was_there and stretch and 0 < stretch.to_mile - stretch.from_mile <= _PASSING_MILES:
        # How far someone has walked is counted from one mile.
        middle = (stretch.from_mile + stretch.to_mile) / 2
        return await _at_mile(session, stretch, middle) or named
    is_a_town = place.kind == "point" and place.given_as == "name" and not place.stretch
    is_on_foot = session.conversation.device == "satellite" or request.asks("the_trail")
    if not (heading and is_a_town and is_on_foot) or request.asks(ORDER.name, "roads"):
        return named
    return await _trail_near(session, named, f" heading {heading.removesuffix('bound')}")


async def _onward(
    session: Session, request: Request, last: NamedPlace
) -> tuple[Request, list[NamedPlace], float | None]:
    """ "And north of that" is the trail beyond the last place, or else a wider circle round it."""
    stretch = last.place.stretch
    heading = next((way for way in get_args(Heading) if request.asks(way)), None)
    if stretch and (heading := heading or stretch.heading):
        mile = stretch.to_mile if heading == "northbound" else stretch.from_mile
        if stretch.heading == heading and last.place.kind == "point":
            mile += AHEAD_MILES if heading == "northbound" else -AHEAD_MILES
        if start := await _at_mile(session, stretch, mile):
            where = request.where.model_copy(update={"heading": heading})
            return replace(request, where=where), [start], None
    return request, [last], _FARTHEST_MILES


def miles_between(one: Position, other: Position) -> float:
    """Roughly, to choose what to fetch. No reply gives it."""
    east = (one.lon - other.lon) * math.cos(math.radians(one.lat))
    return math.hypot(east, one.lat - other.lat) * _MILES_PER_DEGREE


def _reaching(subject: Subject) -> float | None:
    """A radius that takes in the fire that is named, if it is not too far off."""
    for named in subject.places[:1]:
        gaps = [miles_between(named.place, position) for position in subject.fire_positions]
        if gaps and _USUAL_MILES < max(gaps) <= _FARTHEST_MILES:
            return math.ceil(max(gaps) / 10) * 10
    return None


def heading_at(session: Session, request: Request, named: NamedPlace) -> Heading | None:
    place = named.place
    if place.stretch is None:
        return None
    is_same_walk = place.given_as != "name" or request.is_travelling
    remembered = recall.last_heading(session, place) if is_same_walk else None
    return request.where.heading or place.stretch.heading or remembered


def _apart(session: Session, request: Request, places: list[NamedPlace]) -> list[NamedPlace]:
    """Without the places that a walker names in passing, which their own search takes in."""
    if not places or not (start := places[0].place.stretch) or places[0].place.kind != "point":
        return places
    way = {"northbound": 1, "southbound": -1, None: 0}[heading_at(session, request, places[0])]

    def is_covered(named: NamedPlace) -> bool:
        stretch, apart_miles = named.place.stretch, miles_between(places[0].place, named.place)
        if named.place.kind == "point" and apart_miles <= _NEXT_DOOR_MILES:
            return True
        if request.asks(ORDER.name, "weather", "air"):
            return False
        if named.place.kind == "point" and apart_miles <= _PASSING_MILES:
            return True
        if stretch is None or stretch.trail_id != start.trail_id or named.place.kind != "point":
            return False
        return 0 < (stretch.from_mile - start.from_mile) * way <= AHEAD_MILES + _USUAL_MILES

    return [places[0], *(named for named in places[1:] if not is_covered(named))]


def _ground(session: Session, request: Request, named: NamedPlace, *, is_start: bool) -> _Ground:
    place, where = named.place, request.where
    heading, spot = heading_at(session, request, named), named.location
    going = f" heading {heading.removesuffix('bound')}" if heading else ""
    going = "" if going in spot else going
    if place.stretch is None or place.kind != "point":
        return _Ground(
            spot + going, spot + going, place.kind == "trail", {"location": spot + going}
        )
    measuring: Json = {"location": spot + going} | ({"heading": heading} if heading else {})
    mile = f"{place.stretch.trail_name} mile {place.stretch.from_mile:g}{going}"
    miles = max(where.ahead_miles or 0, AHEAD_MILES if heading else 0)
    # In "saw smoke yesterday" nobody has walked anywhere.
    has_walked = is_start and (where.miles_per_day or request.asks("someone_else"))
    if days := (where.days_ago if has_walked else None) or (where.days if heading else None):
        miles = max(miles, round(days * (where.miles_per_day or _FASTEST_MILES_PER_DAY) + 1))
        measuring |= {"days": days, "milesPerDay": where.miles_per_day}
        if not heading:
            low, high = (place.stretch.from_mile + way * miles for way in (-1, 1))
            both_ways = f"{place.stretch.trail_name} mile {max(low, 0):g}-{high:g}"
            return _Ground(spot, both_ways, True, measuring)
    elif where.ahead_miles and (not heading or where.ahead_miles > AHEAD_MILES):
        measuring["location"] = f"{mile} next {miles:g} miles"
    area = f"{mile} next {miles:g} miles" if miles else spot
    return _Ground(spot + going, area, bool(miles) or place.given_as == "mile", measuring)


def _asks(
    request: Request, tools: list[str], ground: _Ground, radius_miles: float | None
) -> list[Asked]:
    around = {"location": ground.area} | ({"radiusMiles": radius_miles} if radius_miles else {})
    asks: list[Asked] = [
        (tool, {"location": ground.spot} if tool in _QUERIES else around)
        for tool in dict.fromkeys(tools)
    ]
    if ground.is_on_trail or request.asks("with_trail"):
        is_walked = "days" in ground.measuring
        asks.append((Trail.tool, {"trailName": ground.area if is_walked else ground.spot}))
    return asks


def _days_asked(session: Session, request: Request) -> list[int]:
    """Counted from today."""
    # In "not going out this weekend. hows the wind" the day is no part of the question.
    clause = read_text(clause_of(request.inbound, "weather", "wind"))
    asks = frozenset(clause.requests) if len(clause.text.split()) > 2 else request.names
    words, weekday = words_of(clause.text), today(session).weekday()
    names = get_day_names(locale=session.conversation.language)
    named = {number for number, name in names.items() if words_of(name)[0] in words}
    named |= {5, 6} if "weekend" in asks else set()
    days = {(number - weekday) % 7 for number in named}
    days |= {1} if "tomorrow" in asks else set()
    is_a_span = "weeks" in asks or ("days" in asks and not request.where.days_ago)
    days |= {0, 1, 2} if is_a_span and not days else set()
    return sorted(days | ({0} if asks & {"tonight", "today"} else set()))
