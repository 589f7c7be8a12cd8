"""Answers to what people go on to ask. Each is cited by name, and sent only then."""

from collections.abc import Iterator
from dataclasses import replace

from trailtext.hazards import CLOSURE, PLANNED_BURN
from trailtext.queries.forecast import Forecast
from trailtext.queries.hazard import Hazard
from trailtext.records.place import Place
from trailtext.records.told import ToldMiles
from trailtext.statements import weather
from trailtext.statements.hazards import containment, fire_figures, only_crosses, title
from trailtext.statements.names import harmless
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.voice import Voice, capitalised
from trailtext_api.replies.facts import Facts, Site
from trailtext_api.replies.situation import is_in_the_way

NAMES = (
    "trail_mile",
    "side",
    "road",
    "growth",
    "containment",
    "burn",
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
_GROWN = 1.02
"""Less than this is within the difference between two mappings of the same ground, so it is
told only to someone who asks. It is never called no growth, since a growth map would show it."""


def measurements(facts: Facts) -> list[Statement]:
    said = list(_comparison(facts))
    for site in facts.own_sites[:1]:
        voice, fires = facts.voice.at(site.place), facts.fires_at(site)
        said += [*_trail_mile(site.place, voice), *_road(site, fires, voice), *_reach(site, voice)]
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


def _listing(fire: Hazard, voice: Voice) -> Iterator[Statement]:
    """What its own sentence leaves unsaid, or drops first when it is shortened."""
    name, contained = title(fire, voice), containment(fire, voice)
    key = "answer.containment" if contained else "answer.containment.unknown"
    yield _measured("containment", voice.forms(key, fire=name, contained=contained), fire.id)
    key = "answer.burn.planned" if fire.kind == PLANNED_BURN.name else "answer.burn.wild"
    yield _measured("burn", voice.forms(key, fire=name), fire.id)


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


def _road(site: Site, fires: list[Hazard], voice: Voice) -> Iterator[Statement]:
    closures = [c for c in site.of_kind(CLOSURE) if is_in_the_way(c) and not only_crosses(c)]
    blocking = [hazard for hazard in (*closures, *fires[:1]) if hazard.road_before]
    first = min(blocking, key=lambda hazard: hazard.miles_ahead or 0, default=None)
    if site.place.kind != "point" or first is None or (road := first.road_before) is None:
        return
    key = "here" if abs(road.miles_ahead) < 0.5 else "behind" if road.miles_ahead < 0 else "ahead"
    way = voice.say(f"along.{key}", distance=voice.distance(abs(road.miles_ahead)))
    forms = voice.forms(
        "answer.road",
        hazard=title(first, voice) if first.is_fire else voice.say("answer.the_closure"),
        road=harmless(road.name, 40) or "?",
        mile=voice.mile(road.mile),
        way=way,
    )
    is_a_way_out = bool(first.crosses_miles and (first.miles_ahead or 0) > 0)
    told = _measured("road", forms, need=Need.SPARE if is_a_way_out else Need.EXTRA)
    name = harmless(road.name, 40) or "?"
    yield replace(told, miles=ToldMiles(from_mile=road.mile, to_mile=road.mile, road=name))


def _growth(fire: Hazard, place: Place | None, voice: Voice) -> Statement:
    name, before = title(fire, voice), fire.previous
    if before is None or before.acres is None or fire.acres is None:
        return _measured("growth", voice.forms("answer.growth.unknown", fire=name), fire.id)
    has_grown, is_larger = fire.acres > before.acres * _GROWN, fire.acres >= before.acres + 1
    forms = voice.forms(
        f"answer.growth.{'grown' if is_larger else 'same'}",
        fire=name,
        size=voice.size(fire.acres - before.acres),
        time=voice.time(before.observed_at),
    )
    is_closer = False
    if place and before.miles is not None and (before.miles or fire.miles):
        is_closer = before.miles - fire.miles >= _MOVED_MILES
        key = "answer.edge.closer" if is_closer else "answer.edge.same"
        edges = voice.forms(key, distance=voice.distance(before.miles - fire.miles))
        forms = [f"{form} {edge}" for form, edge in zip(forms, edges, strict=True)]
    told = _measured("growth", forms, fire.id, Need.SPARE if has_grown or is_closer else Need.EXTRA)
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
            direction=voice.compass(part.wind_from),
            fire=title(fire, voice),
        )
        yield _measured("wind", forms, need=Need.WANTED if is_from_it else Need.EXTRA)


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
        yield _measured("compare", forms)


def _reach(site: Site, voice: Voice) -> Iterator[Statement]:
    found = site.proximity
    if found and found.reach:
        values = {"miles": voice.mile(*found.reach)}
        if pace := found.assumed_pace:
            values |= {"slow": voice.distance(pace[0]), "fast": voice.distance(pace[1])}
        forms = voice.forms("answer.reach" if pace else "answer.reach_given", **values)
        stretch = ToldMiles(
            from_mile=min(found.reach), to_mile=max(found.reach), last_known=found.start_mile
        )
        yield replace(_measured("reach", forms, need=Need.WANTED), miles=stretch)
