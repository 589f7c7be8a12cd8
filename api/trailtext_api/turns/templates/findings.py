"""A template for each tool whose result is more than hazards near a place."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from zoneinfo import ZoneInfo

from trailtext.queries.air_quality import AirQuality, GetAirQuality
from trailtext.queries.fire import DescribeFire, FireDetails
from trailtext.queries.forecast import Forecast, GetForecast
from trailtext.queries.towns import NearestTowns, Towns
from trailtext.reading.keywords import words_of
from trailtext.records.turn import Call
from trailtext.sources.smoke import Smoke
from trailtext.sources.trail import Trail
from trailtext.wording import hazards, weather
from trailtext.wording.lines import Line, Rank
from trailtext.wording.names import harmless
from trailtext.wording.voice import Voice
from trailtext_api.planner.request import WEEKDAYS, gist_of
from trailtext_api.tools.map_tools import ViewMap
from trailtext_api.turns.facts import UNRESOLVED, Facts, status_of
from trailtext_api.turns.templates import cautions, datasets, signs

_SPANISH_PARTS = {
    "top": "arriba",
    "bottom": "abajo",
    "left": "a la izquierda",
    "right": "a la derecha",
    "center": "en el centro",
}
_PART_WORDS = {
    "top": "top upper arriba superior",
    "bottom": "bottom lower abajo inferior",
    "left": "left izquierda",
    "right": "right derecha",
    "center": "center centre middle centro",
}


def _forecast(call: Call, facts: Facts) -> Iterator[Line]:
    if not call.finding:
        yield from _could_not(call, facts.voice, "the forecast", "el pronóstico")
        return
    forecast = Forecast.model_validate(call.finding)
    voice, zone = facts.voice.at(forecast.place), ZoneInfo(forecast.place.timezone)
    gist, today = gist_of(facts.inbound.text), facts.now.astimezone(zone).date()
    days = [(n - today.weekday()) % 7 for n, day in enumerate(WEEKDAYS) if re.search(day, gist)]
    days += [1] if re.search(r"tomorrow|(?<!esta )(?<!la )manana", gist) else []
    first = today + timedelta(days=min(days, default=0))
    periods = [p for p in forecast.periods if p.starts_at.astimezone(zone).date() >= first]
    if not days or not periods or re.search("today|tonight|hoy|esta noche", gist):
        periods = forecast.periods
    for number, period in enumerate(periods[:3]):
        forms = weather.period(period, voice)
        yield Line(Rank.MORE, forms) if number else Line(Rank.ANSWER, forms, "always")
    when = voice.time(forecast.issued_at)
    old = voice.say(", last known", ", último dato") if forecast.stale else ""
    said = signs.time(forecast.issued_at, voice)
    yield Line(Rank.AGE, [f"{forecast.credit} {when}{old}."], "always", said)


def _air(call: Call, facts: Facts) -> Iterator[Line]:
    if not call.finding:
        yield from _could_not(call, facts.voice, "air quality", "la calidad del aire")
        return
    quality = AirQuality.model_validate(call.finding)
    voice = facts.voice.at(quality.place)
    said = signs.time(quality.observed_at, voice)
    yield Line(Rank.ANSWER, weather.air(quality, voice), "always", said)


def _smoke(call: Call, facts: Facts) -> Iterator[Line]:
    for layer in facts.layers:
        if layer.id == call.layer_id and layer.details.overhead:
            when = layer.details.observed
            forms = weather.smoke(layer.details.overhead, when, facts.voice)
            hour = re.search(r"\d+(?::\d+)?[ap]m", when or "")
            yield Line(
                Rank.ANSWER, forms, "vital", signs.words("smoke|humo", hour[0] if hour else "")
            )


def _towns(call: Call, facts: Facts) -> Iterator[Line]:
    if not call.finding:
        yield from _could_not(call, facts.voice, "towns", "los pueblos")
        return
    found, voice = Towns.model_validate(call.finding), facts.voice
    place = harmless(voice.place(found.place), 45) or voice.say("there", "allí")
    towns = [
        ", ".join(filter(None, (town.name, town.state)))
        + (f", {voice.away(town.miles, town.direction)}" if town.miles else "")
        for town in found.towns
    ]
    head = voice.say(f"Nearest town to {place}", f"Pueblo más cercano a {place}")
    yield Line(Rank.ANSWER, [f"{head}: {town}." for town in towns[:1]], "always")
    for town in towns[1:2]:
        yield Line(Rank.MORE, [f"{voice.say('Next', 'Luego')}: {town}."])
    words = voice.say("In a straight line, not a route.", "En línea recta, no es una ruta.")
    yield Line(Rank.NOTE, [words], "always", signs.words("straight|crow|recta"))


def _fire(call: Call, facts: Facts) -> Iterator[Line]:
    if not call.finding:
        if status_of(call) == "unavailable" and not facts.fire_layers:
            yield cautions.outage(facts.voice)
        return
    found = FireDetails.model_validate(call.finding)
    voice, fire = facts.voice.at(found.place), found.fire
    if not any(near.id == fire.id for site in facts.sites for near in site.fires):
        forms = hazards.describe(fire, found.place, voice, voice.place(found.place))
        said = signs.time(fire.observed_at, voice)
        if any(site.fires for site in facts.sites):
            yield Line(Rank.NOTE, forms, "vital", said)
        else:
            yield Line(Rank.URGENT, forms, "always", said)
    # Among other fires, these would be read as said of whichever came before them.
    is_alone = all(near.id == fire.id for site in facts.sites for near in site.fires)
    if is_alone and found.growth_acres and found.growth_acres > 0 and found.previous_at:
        size, when = voice.size(found.growth_acres), voice.time(found.previous_at)
        yield Line(
            Rank.NEARBY, [voice.say(f"Grew {size} since {when}.", f"Creció {size} desde {when}.")]
        )
    if is_alone and found.discovered_at:
        when = voice.time(found.discovered_at)
        yield Line(Rank.MORE, [voice.say(f"Discovered {when}.", f"Descubierto {when}.")])
    if facts.fire_layers:
        return
    if found.stale:
        yield cautions.last_known(found.checked_at, voice)
    else:
        when = voice.time(found.checked_at)
        yield Line(Rank.AGE, [voice.say(f"Checked {when}.", f"Consultado {when}.")], "always")


def _picture(call: Call, facts: Facts) -> Iterator[Line]:
    voice, said, seen = facts.voice, set(words_of(facts.inbound.text)), call.result or {}
    if status_of(call):
        return
    asked = [part for part, words in _PART_WORDS.items() if said & set(words.split())]
    parts = [
        part
        for part in seen
        if set(part.split()) <= set(_PART_WORDS) and set(asked) <= set(part.split())
    ]
    names = [harmless(name, 40) for part in parts for name in seen[part]]
    things = list(dict.fromkeys(filter(None, names)))[:8]
    where = voice.say(" ".join(asked), " ".join(_SPANISH_PARTS[part] for part in asked))
    head = voice.say("On the last map", "En el último mapa") + (f", {where}" if where else "")
    nothing = voice.say("only the base map", "solo el mapa base")
    forms = [f"{head}: {'; '.join(things[:n])}." for n in range(1, len(things) + 1)]
    yield Line(Rank.ANSWER, forms or [f"{head}: {nothing}."], "always")
    rest = voice.say(
        "Anything not in the legend is the base map: roads, rivers or contours.",
        "Lo que no está en la leyenda es del mapa base: caminos, ríos o curvas de nivel.",
    )
    yield Line(Rank.NOTE, [rest])


def _trail(call: Call, facts: Facts) -> Iterator[Line]:
    if call is facts.called(Trail.tool)[-1] and status_of(call) == "not_found" and facts.sites:
        words = facts.voice.say("I found no such trail there.", "No hallé ese sendero allí.")
        yield Line(Rank.NOTE, [words], "vital")


def _could_not(call: Call, voice: Voice, en: str, es: str) -> Iterator[Line]:
    if status_of(call) not in (*UNRESOLVED, "error"):
        is_down = status_of(call) == "unavailable"
        when = voice.say("now", "ahora") if is_down else voice.say("there", "allí")
        words = voice.say(f"I can't get {en} {when}.", f"No puedo consultar {es} {when}.")
        yield Line(Rank.ANSWER, [words], "always", signs.words(signs.CANNOT))


TEMPLATES: dict[str, Callable[[Call, Facts], Iterable[Line]]] = {
    GetForecast.tool: _forecast,
    GetAirQuality.tool: _air,
    Smoke.tool: _smoke,
    NearestTowns.tool: _towns,
    DescribeFire.tool: _fire,
    ViewMap.tool: _picture,
    Trail.tool: _trail,
    **datasets.TEMPLATES,
}
"""By tool. Each is given the turn's last call of it, which may have failed."""
