"""What lies around one place, most urgent first."""

import re
from collections.abc import Iterator
from dataclasses import replace

from trailtext.hazards import FIRE_KINDS
from trailtext.queries.hazard import Hazard
from trailtext.queries.proximity import Proximity
from trailtext.wording import hazards
from trailtext.wording.hazards import CLOSE_MILES
from trailtext.wording.lines import LEFT_OUT, PLURAL, Line, Rank
from trailtext.wording.names import harmless
from trailtext.wording.voice import Voice, sentence
from trailtext_api.turns.facts import Facts, Site
from trailtext_api.turns.templates import signs

_MOST_FIRES = 4
_APART_MILES = 2
"""Heat this much nearer than any fire may be another fire, whichever was seen last."""
_NEARBY_ORDER_MILES = 10
_KNOWN_KINDS = (*FIRE_KINDS, "order", "heat", "closure", "alert")


def situation(site: Site, facts: Facts) -> list[Line]:
    voice = facts.voice.at(site.place)
    lines = [
        *_orders(site, voice),
        *_heat(site, facts, voice),
        *_closures(site, facts, voice),
        *_fires(site, facts, voice),
        *_others(site, voice),
        *_reach(site, voice),
    ]
    urgent = [line for line in lines if line.need == "vital" and line.rank != Rank.PREFACE]
    if urgent and all(line.rank != Rank.ORDER for line in lines):
        first = min(urgent, key=lambda line: line.rank)
        lines[lines.index(first)] = replace(first, need="always")
    return lines


def by_urgency(site: Site) -> list[Hazard]:
    """The fires: wildfires before planned burns, and for a walker, those ahead before the rest."""

    def urgency(fire: Hazard) -> tuple[bool, int, float, float]:
        is_ahead = fire.miles_ahead is not None and fire.miles_ahead >= 0
        tier = (
            0 if fire.miles <= CLOSE_MILES else 3 - is_ahead - bool(is_ahead and fire.crosses_miles)
        )
        # Within a state or a forest, every fire is 0 miles away.
        loose_acres = (fire.acres or 0) * (1 - (fire.contained or 0) / 100)
        return fire.kind != "wildfire", tier, fire.miles, -loose_acres

    return sorted(site.fires, key=urgency)


def leading_heat(site: Site) -> Hazard | None:
    """The nearest heat that no fire's mapped edge accounts for."""
    edge = min(site.of_kind("wildfire"), key=lambda fire: fire.miles, default=None)
    for heat in sorted(site.of_kind("heat"), key=lambda heat: heat.miles):
        if edge is None or heat.miles < edge.miles - _APART_MILES:
            return heat
        is_older = heat.observed_at and edge.observed_at and heat.observed_at <= edge.observed_at
        if heat.miles < edge.miles and not is_older:
            return heat
    return None


def _forms(hazard: Hazard, site: Site, voice: Voice) -> list[str]:
    return hazards.describe(hazard, site.place, voice)


def _placed(hazard: Hazard, site: Site, voice: Voice) -> list[str]:
    """With the place's name, and with its landmark too where there is room."""
    names = [voice.place(site.place), voice.place(site.place, landmark=True)]
    plain, marked = (hazards.describe(hazard, site.place, voice, name) for name in names)
    return [plain[0], *marked]


def _orders(site: Site, voice: Voice) -> Iterator[Line]:
    levels = ("order", "warning", "other")
    notices = site.of_kind("order")
    if not notices:
        return
    notices = [notice for notice in notices if not notice.miles] or site.close_orders or notices
    first = min(notices, key=lambda o: (o.miles > 0, levels.index(o.level or "other"), o.miles))
    forms = _forms(first, site, voice)
    if first.miles > 0:
        said = signs.words("evac")
        if first in site.close_orders:
            yield Line(Rank.ORDER, _placed(first, site, voice), "always", said)
        else:
            is_near = first.miles <= _NEARBY_ORDER_MILES and first.level != "other"
            yield Line(Rank.NEARBY, forms, "vital" if is_near else "spare", said)
        return
    is_order = first.level == "order"
    words = r"evacuation order|orden de evacuacion|go now|level 3" if is_order else "evac|level"
    yield Line(Rank.ORDER, forms, "always", signs.opening(words))
    if is_order and site.place.kind == "point":
        advice = voice.say("If you can't get out, call 911.", "Si no puede salir, llame al 911.")
        yield Line(Rank.NOTE, [advice])


def _heat(site: Site, facts: Facts, voice: Voice) -> Iterator[Line]:
    heat = leading_heat(site)
    is_asked = bool(facts.layers_of("hotspots"))
    if heat and (facts.fire_layers or is_asked or heat.miles <= CLOSE_MILES):
        said = signs.both(
            signs.opening("heat|hot ?spot|calor|evac"),
            signs.words("heat|hot ?spot|calor", "unconfirmed|not confirmed|confirma"),
            signs.time(heat.observed_at, voice),
        )
        yield Line(Rank.HEAT, _forms(heat, site, voice), "vital", said, _placed(heat, site, voice))
    elif is_asked and (seen := site.of_kind("heat")):
        yield Line(Rank.NEARBY, _forms(min(seen, key=lambda heat: heat.miles), site, voice))


def _closures(site: Site, facts: Facts, voice: Voice) -> Iterator[Line]:
    def is_in_the_way(closure: Hazard) -> bool:
        is_behind = (closure.miles_ahead or 0) < 0
        return closure.miles == 0 or bool(closure.crosses_miles and not is_behind)

    closures = sorted(
        site.of_kind("closure"),
        key=lambda c: (not is_in_the_way(c), hazards.only_crosses(c), c.miles),
    )
    for number, closure in enumerate(closures[:3]):
        forms = _forms(closure, site, voice)
        rank = Rank.NEARBY if hazards.only_crosses(closure) else Rank.CLOSURE
        if number == 0 and is_in_the_way(closure):
            said = signs.words(r"(?<!no )clos(?:ed|ure)|cerrad|(?<!hay )cierre")
            yield Line(rank, forms, "vital", said)
        elif is_in_the_way(closure):
            yield Line(rank, forms, "vital")
        elif number == 0:
            yield Line(Rank.NEARBY, forms, "vital" if facts.layers_of("closures") else "spare")


def _fires(site: Site, facts: Facts, voice: Voice) -> Iterator[Line]:
    found = site.proximity
    if found is None or found.fire_count is None:
        return
    fires = by_urgency(site)
    if not found.fire_count:
        yield _none_reported(site, found, facts, voice)
        return
    further = [fire for fire in fires[_MOST_FIRES:] if fire.id in facts.described]
    for number, fire in enumerate(fires[:_MOST_FIRES] + further):
        forms = _forms(fire, site, voice)
        if number == 0:
            name = re.escape(harmless(fire.name) or "fire|incendio")
            said = signs.words(name, r"\d[ -]?(?:mi|km|kil)|\bmi\w* \d")
            yield from _dated(fire, said, voice)
            rank = Rank.URGENT if fire.miles <= CLOSE_MILES else Rank.ANSWER
            placed, squeezed = _placed(fire, site, voice), hazards.squeezed(fire, voice)
            yield Line(rank, forms, "vital", said, placed, squeezed, names_fire=True)
        else:
            is_asked = fire.id in facts.described
            yield Line(Rank.MORE, forms, "vital" if is_asked else "spare", names_fire=True)
    closures = [closure for closure in site.of_kind("closure") if not hazards.only_crosses(closure)]
    blocking = [hazard for hazard in (*closures, *fires[:1]) if hazard.road_before]
    if blocking and site.place.kind == "point":
        first = min(blocking, key=lambda hazard: hazard.miles_ahead or 0)
        if first.road_before:
            yield Line(Rank.NEARBY, hazards.road(first.road_before, voice))
    within = voice.distance(found.range_miles or 0)
    is_walking = any(fire.miles_ahead is not None for fire in fires)
    around = voice.say("nearby or ahead", "cerca o adelante")
    if not is_walking:
        around = voice.say(f"within {within}", f"a menos de {within}")
    noun = voice.say("fire", "incendio") + PLURAL
    forms = [f"+{LEFT_OUT} {noun}.", f"+{LEFT_OUT} {noun} {around}."]
    if found.fire_count > 1:
        more = voice.say(f"more {noun}", f"{noun} más")
        forms.append(f"+{LEFT_OUT} {more} {around}.")
    yield Line(Rank.TALLY, forms, "always", tally=found.fire_count)


def _dated(fire: Hazard, is_told: signs.Sign, voice: Voice) -> Iterator[Line]:
    """For a draft that tells of a fire, but not of when it was seen."""
    if fire.observed_at:
        words = sentence(f"{hazards.title(fire, voice)} {hazards.seen(fire, voice)}")
        is_dated = signs.time(fire.observed_at, voice)
        yield Line(Rank.AGE, [words], "implied", lambda d: is_dated(d) or not is_told(d))


def _none_reported(site: Site, found: Proximity, facts: Facts, voice: Voice) -> Line:
    within = voice.distance(found.within_miles or found.range_miles or 0)
    within = voice.say(f"within {within}", f"a menos de {within}")
    names = [voice.place(site.place), voice.place(site.place, landmark=True)]
    head, when = voice.say("No fires reported", "No hay incendios reportados"), ""
    if facts.is_stale(found):
        head = voice.say("None was listed then", "Entonces no figuraba ninguno")
    elif found.checked_at:
        when = voice.time(found.checked_at)
        when = voice.say(f" as of {when}", f" ({when})")
    if when and leading_heat(site):
        words = voice.say("No fire reported yet", "Aún sin incendio reportado")
        return Line(Rank.ANSWER, [f"{words} {within}{when}."], "always")
    end = f"{_searched_ahead(site, facts, voice)}{when}."
    placed = [f"{head} {within} {voice.say('of', 'de')} {name}{end}" for name in names]
    return Line(Rank.ANSWER, [f"{head} {within}{end}"], "always", placed=placed)


def _searched_ahead(site: Site, facts: Facts, voice: Voice) -> str:
    """Only the layer's own count speaks for the whole stretch that it was fetched for."""
    stretch = site.place.stretch
    if site.place.kind != "point" or stretch is None or stretch.heading is None:
        return ""
    for layer in facts.fire_layers:
        fetched = layer.place and layer.place.stretch
        if fetched and layer.feature_count == 0 and fetched.to_mile - fetched.from_mile >= 1:
            far = voice.distance(fetched.to_mile - fetched.from_mile)
            north = stretch.heading == "northbound"
            way = voice.say("north" if north else "south", "al norte" if north else "al sur")
            return voice.say(f" or the next {far} {way}", f" ni en {far} {way}")
    return ""


def _others(site: Site, voice: Voice) -> Iterator[Line]:
    alerts = sorted(site.of_kind("alert"), key=lambda a: (a.miles, "Red Flag" not in a.name))
    for number, alert in enumerate(list({a.name: a for a in reversed(alerts)}.values())[::-1][:2]):
        if alert.miles == 0:
            said = signs.words(f"{re.escape(harmless(alert.name, 8) or 'alert')}|alerta|aviso")
            forms = _forms(alert, site, voice)
            yield Line(Rank.CLOSURE, forms, "spare" if number else "vital", said)
        elif number == 0:
            yield Line(Rank.MORE, _forms(alert, site, voice))
    for hazard in [h for h in site.hazards if h.kind not in _KNOWN_KINDS][:2]:
        yield Line(Rank.NEARBY, _forms(hazard, site, voice))


def _reach(site: Site, voice: Voice) -> Iterator[Line]:
    found = site.proximity
    if found and found.reach and found.assumed_pace:
        slow, fast = (voice.distance(pace) for pace in found.assumed_pace)
        pace, miles = f"{re.sub(r'[^0-9]+$', '', slow)}-{fast}", voice.mile(*found.reach)
        words = voice.say(f"At {pace} a day: about {miles}.", f"A {pace} por día: {miles} aprox.")
        yield Line(Rank.PREFACE, [words], "vital")
