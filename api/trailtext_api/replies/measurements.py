"""Answers to what people go on to ask. Each is cited by name, and sent only then."""

from collections.abc import Iterator
from dataclasses import replace

from trailtext.hazards import CLOSURE, ORDER, PLANNED_BURN
from trailtext.queries.forecast import Forecast
from trailtext.queries.hazard import Crossing, Hazard
from trailtext.records.place import Place
from trailtext.records.told import ToldMiles
from trailtext.statements import weather
from trailtext.statements.hazards import containment, fire_figures, only_crosses, title
from trailtext.statements.names import harmless
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.voice import Voice, capitalised
from trailtext_api.replies.facts import Facts, Site
from trailtext_api.replies.findings import period_key
from trailtext_api.replies.situation import is_in_the_way

NAMES = (
    "trail_mile",
    "side",
    "road",
    "rejoin",
    "growth",
    "containment",
    "burn",
    "issuer",
    "wind",
    "nearest",
    "biggest",
    "compare",
)
"""If nothing answers to one of these, the catalogue's `unknown.NAME` says so."""

_POINTS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split()  # noqa: SIM905
_SAME_SIDE_POINTS = 2
"""Wind within 45 degrees of a fire's bearing comes from its side."""
_MOVED_MILES = 0.1


def measurements(facts: Facts) -> list[Statement]:
    said = list(_comparison(facts))
    for site in facts.own_sites[:1]:
        voice, fires = facts.voice.at(site.place), facts.fires_at(site)
        said += [*_trail_mile(site.place, voice), *_reach(site, voice), *_length(site, voice)]
        said += [*_road(site, fires, voice), *_rejoin(site, fires, voice), *_closest(site, facts)]
        said += _issuer(site, voice)
        # A question is about the fire that it names, or else about the one that threatens most.
        for fire in sorted(fires, key=lambda fire: fire.id not in facts.described)[:1]:
            said += [*_side(fire, site.place, voice), _growth(fire, site.place, voice)]
            said += [*_wind(fire, site.place, facts), *_listing(fire, voice)]
    for found in facts.described.values():
        voice = facts.voice.at(found.place)
        said += [_growth(found.fire, None, voice), *_listing(found.fire, voice)]
    return said


def _measured(name: str, forms: list[str], about: str = "", need: Need = Need.EXTRA) -> Statement:
    forms = [capitalised(form) for form in forms]
    answers = frozenset({name})
    return Statement("measurement", f"{name}:{about}", forms, Rank.NEARBY, need, answers=answers)


def _trail_mile(place: Place, voice: Voice) -> Iterator[Statement]:
    if (stretch := place.stretch) is None:
        return
    first, last, trail = stretch.from_mile, stretch.to_mile, stretch.trail_name
    if place.kind == "point":
        name = voice.place(place) if place.given_as == "name" else voice.say("answer.that_position")
        mile = voice.number(first, 1, grouped=False)
        forms = voice.forms("answer.trail_mile", place=name, trail=trail, mile=mile)
    else:
        miles, distance = voice.mile(*sorted((first, last))), voice.distance(abs(last - first))
        forms = voice.forms("answer.trail_miles", trail=trail, miles=miles, distance=distance)
    yield _measured("trail_mile", forms)


def _closest(site: Site, facts: Facts) -> Iterator[Statement]:
    """Where a farther fire leads, or they asked which. A lone fire's sentence says enough."""
    fires = sorted(site.fires, key=lambda fire: fire.miles)
    is_asked = facts.inbound is not None and "which" in facts.inbound.requests
    is_outranked = len(fires) > 1 and fires[0] is not facts.fires_at(site)[0]
    if (is_outranked or (is_asked and len(fires) > 1)) and fires[0].is_active_wildfire(facts.now):
        words = facts.voice.say("answer.nearest", fire=title(fires[0], facts.voice))
        yield _measured("nearest", [words])


def _listing(fire: Hazard, voice: Voice) -> Iterator[Statement]:
    """What its own sentence leaves unsaid."""
    name = title(fire, voice)
    if not fire.acres:
        yield _measured("size", voice.forms("answer.size.unknown", fire=name), fire.id)
    if not containment(fire, voice):
        yield _measured(
            "containment", voice.forms("answer.containment.unknown", fire=name), fire.id
        )
    state = "contained" if (fire.contained or 0) >= 100 else "burning"
    if fire.is_in_force:
        yield _measured("out", voice.forms(f"answer.out.{state}", fire=name), fire.id)
    key = "answer.burn.planned" if fire.kind == PLANNED_BURN.name else "answer.burn.wild"
    yield _measured("burn", voice.forms(key, fire=name), fire.id)


def _issuer(site: Site, voice: Voice) -> Iterator[Statement]:
    """Of the nearest evacuation notice, or else of the nearest closure."""
    for kind in (ORDER, CLOSURE):
        for hazard in sorted(site.of_kind(kind), key=lambda hazard: hazard.miles)[:1]:
            if issuer := harmless(hazard.issuer):
                yield _measured("issuer", [voice.say(f"answer.issuer.{kind.name}", issuer=issuer)])
                return


def _side(fire: Hazard, place: Place, voice: Voice) -> Iterator[Statement]:
    """With a heading, the fire's own sentence says it."""
    stretch = place.stretch
    if place.kind != "point" or not stretch or fire.trail_mile is None or fire.miles_ahead:
        return
    low, high = fire.crosses_miles or (fire.trail_mile, fire.trail_mile)
    miles = max(low - stretch.from_mile, 0) or min(high - stretch.from_mile, 0)
    key = "level" if abs(miles) < 1 else "north" if miles > 0 else "south"
    values = {"fire": title(fire, voice), "distance": voice.distance(abs(miles))}
    yield _measured("side", voice.forms(f"answer.side.{key}", **values))


def _length(site: Site, voice: Voice) -> Iterator[Statement]:
    closed = [c.crosses_miles for c in _obstacles(site, []) if c.crosses_miles]
    for first, last in closed[:1]:
        words = voice.say("answer.length", distance=voice.distance(last - first))
        yield _measured("length", [words])


def _obstacles(site: Site, fires: list[Hazard]) -> list[Hazard]:
    closures = [c for c in site.of_kind(CLOSURE) if is_in_the_way(c) and not only_crosses(c)]
    return [*closures, *fires[:1]]


def _at_road(
    name: str, key: str, hazard: Hazard, road: Crossing, voice: Voice, **values: str
) -> Statement:
    side = "here" if abs(road.miles_ahead) < 0.5 else "behind" if road.miles_ahead < 0 else "ahead"
    road_name = harmless(road.name, 40) or "?"
    forms = voice.forms(
        key,
        hazard=title(hazard, voice) if hazard.is_fire else voice.say("answer.the_closure"),
        road=road_name,
        mile=voice.mile(road.mile),
        way=voice.say(f"along.{side}", distance=voice.distance(abs(road.miles_ahead))),
        **values,
    )
    miles = ToldMiles(from_mile=road.mile, to_mile=road.mile, road=road_name)
    return replace(_measured(name, forms), miles=miles)


def _road(site: Site, fires: list[Hazard], voice: Voice) -> Iterator[Statement]:
    roads = [(h.road_before, h) for h in _obstacles(site, fires) if h.road_before]
    for road, first in sorted(roads, key=lambda pair: pair[0].miles_ahead)[:1]:
        is_point = site.place.kind == "point"
        key = "answer.road" if is_point else "answer.road_at"
        is_a_way_out = is_point and first.crosses_miles and (first.miles_ahead or 0) > 0
        heading = (site.place.stretch and site.place.stretch.heading) or "northbound"
        told = _at_road("road", key, first, road, voice, going=voice.say(f"answer.going.{heading}"))
        yield replace(told, need=Need.SPARE if is_a_way_out else Need.EXTRA)


def _rejoin(site: Site, fires: list[Hazard], voice: Voice) -> Iterator[Statement]:
    """Past the farthest, since a fire can burn beyond the end of its closure."""
    roads = [(h.road_after, h) for h in _obstacles(site, fires) if h.road_after]
    for road, hazard in sorted(roads, key=lambda pair: -pair[0].miles_ahead)[:1]:
        yield _at_road("rejoin", "answer.rejoin", hazard, road, voice)


def _growth(fire: Hazard, place: Place | None, voice: Voice) -> Statement:
    name, before = title(fire, voice), fire.previous
    if before is None or before.acres is None or fire.acres is None:
        return _measured("growth", voice.forms("answer.growth.unknown", fire=name), fire.id)
    is_larger = fire.acres >= before.acres + 1
    forms = voice.forms(
        f"answer.growth.{'grown' if is_larger else 'same'}",
        fire=name,
        size=voice.size(fire.acres - before.acres),
        time=voice.time(before.observed_at),
    )
    is_closer = False
    if (
        place
        and place.kind == "point"
        and before.miles is not None
        and (before.miles or fire.miles)
    ):
        is_closer = before.miles - fire.miles >= _MOVED_MILES
        key = "answer.edge.closer" if is_closer else "answer.edge.same"
        edges = voice.forms(key, distance=voice.distance(before.miles - fire.miles))
        forms = [f"{form} {edge}" for form, edge in zip(forms, edges, strict=True)]
    told = _measured("growth", forms, fire.id, Need.SPARE if is_closer else Need.EXTRA)
    return replace(told, observed_at=before.observed_at)


def _wind(fire: Hazard, place: Place, facts: Facts) -> Iterator[Statement]:
    """Where the forecast wind comes from, against where the fire lies. It predicts no spread."""
    voice = facts.voice.at(place)
    for forecast in facts.findings(Forecast)[:1]:
        part = forecast.periods[0]
        if part.wind_from not in _POINTS or fire.direction not in _POINTS:
            return
        turn = abs(_POINTS.index(part.wind_from) - _POINTS.index(fire.direction))
        is_from_it = min(turn, len(_POINTS) - turn) <= _SAME_SIDE_POINTS
        forms = voice.forms(
            f"answer.wind.{'from' if is_from_it else 'not_from'}",
            when=weather.when(part, voice),
            wind=", ".join([voice.compass(part.wind_from), *weather.speeds(part, voice)]),
            fire=title(fire, voice),
        )
        told = _measured("wind", forms, need=Need.WANTED if is_from_it else Need.EXTRA)
        is_all = not any(name.startswith("forecast_") for name in facts.cited)
        periods = (period_key(forecast, number) for number in range(len(forecast.periods)))
        yield replace(told, replaces=frozenset(periods if is_all else ()))


def _comparison(facts: Facts) -> Iterator[Statement]:
    fires = [found.fire for found in facts.described.values()]
    if len(fires) < 2 and facts.sites:
        fires += [fire for fire in facts.fires_at(facts.sites[0]) if fire.id not in facts.described]
    sized = sorted((f for f in fires[:2] if f.acres), key=lambda fire: -(fire.acres or 0))
    if len(sized) == 2:
        voice = facts.voice
        names = {"big": title(sized[0], voice), "small": title(sized[1], voice)}
        big, small = (fire_figures(fire, voice) for fire in sized)
        is_same = big[0] == small[0]
        forms = [
            voice.say(
                "answer.compare.same" if is_same else "answer.compare",
                big_size=", ".join(big[:count]),
                small_size=", ".join(small[:count]),
                **names,
            )
            for count in ((1,) if is_same else (2, 1))
        ]
        told = _measured("compare", forms)
        # Nobody's place is at stake between two fires by name, so the answer can lead.
        leads = "compare" in facts.cited and not facts.own_sites
        yield replace(told, need=Need.MUST, rank=Rank.PREFACE) if leads else told


def _reach(site: Site, voice: Voice) -> Iterator[Statement]:
    found = site.proximity
    if found and found.reach:
        ends = [mile for mile in found.reach if mile != found.start_mile]
        values = {"miles": voice.mile(*found.reach), "mile": voice.mile(*ends or found.reach)}
        if pace := found.assumed_pace:
            values |= {"slow": voice.distance(pace[0]), "fast": voice.distance(pace[1])}
        forms = voice.forms("answer.reach" if pace else "answer.reach_given", **values)
        stretch = ToldMiles(
            from_mile=min(found.reach), to_mile=max(found.reach), last_known=found.start_mile
        )
        yield replace(_measured("reach", forms, need=Need.WANTED), miles=stretch)
