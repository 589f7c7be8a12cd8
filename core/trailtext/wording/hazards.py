"""One hazard in a sentence. Each function gives its forms from shortest to fullest."""

import re

from trailtext.hazards import FIRE_KINDS
from trailtext.queries.hazard import CROSSING_MILES, Crossing, Hazard
from trailtext.records.place import Place
from trailtext.wording.names import harmless
from trailtext.wording.voice import Voice, sentence

CLOSE_MILES = 5
"""Nearer than this, the straight line matters more than the miles of trail."""

_SPANISH_ALERTS = {
    "red flag warning": "alerta de bandera roja",
    "fire weather watch": "vigilancia por clima de incendios",
}


def describe(hazard: Hazard, place: Place, voice: Voice, of: str | None = None) -> list[str]:
    """`of` names the place, for a sentence that has to stand alone."""
    if hazard.kind in FIRE_KINDS:
        return _fire(hazard, place, voice, of)
    words = {"heat": _heat, "order": _order, "closure": _closure, "alert": _alert}
    return words.get(hazard.kind, _other)(hazard, place, voice, of)


def title(fire: Hazard, voice: Voice) -> str:
    """As in "Alder Fire", "incendio Alder" or "planned burn Fern Bench"."""
    name = harmless(fire.name)
    if name is None or name == "Unnamed":
        if fire.kind == "planned_burn":
            return voice.say("a planned burn", "una quema planeada")
        return voice.say("a fire", "un incendio")
    if fire.kind == "planned_burn":
        return voice.say(f"planned burn {name}", f"quema planeada {name}")
    return voice.say(name if name.endswith(" Complex") else f"{name} Fire", f"incendio {name}")


def seen(fire: Hazard, voice: Voice) -> str:
    """As in "mapped 9am PDT" or "unmapped, reported 9am PDT"."""
    parts = [voice.say("unmapped", "sin mapear")] if fire.unmapped else []
    if fire.observed_at:
        how = ("reported", "reportado") if fire.unmapped else ("mapped", "mapeado")
        parts.append(f"{voice.say(*how)} {voice.time(fire.observed_at)}")
    return ", ".join(parts)


def squeezed(fire: Hazard, voice: Voice) -> list[str]:
    """For a message with no room for its sentence. A distance is never given without its age."""
    name = title(fire, voice)
    forms = [voice.say(f"Also {name}.", f"También {name}.")]
    if fire.observed_at and fire.miles:
        lies, age = voice.away(fire.miles, fire.direction), voice.age(fire.observed_at)
        forms.append(sentence(f"{name} {lies} ({voice.say(f'{age} old', f'hace {age}')})"))
    return forms


def where(hazard: Hazard, place: Place, voice: Voice, of: str | None = None) -> str:
    """From the trail for someone who is following one, and otherwise from the place."""
    trail = place.stretch.trail_name if place.stretch else ""
    covered = hazard.crosses_miles and voice.mile(*hazard.crosses_miles)
    on_trail = voice.say(f"ON the {trail} at {covered}", f"SOBRE el {trail} en {covered}")
    is_ahead = (hazard.miles_ahead or 0) > 0 and hazard.miles > CLOSE_MILES
    if hazard.trail_mile is not None and (place.kind == "trail" or is_ahead):
        if covered:
            return on_trail + _ahead(hazard, place, voice)
        off, mile = hazard.off_trail_miles or 0, voice.mile(hazard.trail_mile)
        return voice.away(off, hazard.off_trail_direction, mile) + _ahead(hazard, place, voice)
    if hazard.miles > 0:
        words = voice.away(hazard.miles, hazard.direction, of)
    elif place.kind == "point":
        words = voice.say(f"AT {of or 'that spot'}", f"EN {of or 'ese punto'}")
    else:
        words = f"{voice.say('in', 'en')} {of or voice.place(place)}"
    return words + (f", {on_trail}" if covered else "") + _ahead(hazard, place, voice)


def only_crosses(closure: Hazard) -> bool:
    covered = closure.crosses_miles
    return covered is not None and covered[1] - covered[0] < CROSSING_MILES


def road(crossing: Crossing, voice: Voice) -> list[str]:
    name, far = harmless(crossing.name) or "?", voice.distance(abs(crossing.miles_ahead))
    if abs(crossing.miles_ahead) < 0.5:
        way = voice.say("where you are", "donde está")
    elif crossing.miles_ahead < 0:
        way = voice.say(f"{far} behind you", f"{far} atrás")
    else:
        way = voice.say(f"{far} ahead", f"{far} adelante")
    return [
        voice.say(f"Road: {name}, {way}.", f"Carretera: {name}, {way}."),
        voice.say(
            f"Last listed road before it: {name}, {way}.", f"Última carretera antes: {name}, {way}."
        ),
    ]


def _ahead(hazard: Hazard, place: Place, voice: Voice) -> str:
    if not hazard.miles_ahead:
        return ""
    if place.kind != "point":
        # Someone could be anywhere on a stretch, so only what precedes it is surely behind them.
        return voice.say(", back down the trail", ", más atrás") if hazard.miles_ahead < 0 else ""
    if hazard.miles_ahead < 0:
        return voice.say(", behind you", ", detrás de usted")
    far = voice.distance(hazard.miles_ahead)
    if hazard.crosses_miles:
        return voice.say(f", {far} ahead", f", {far} adelante")
    return voice.say(f", {far} up the trail", f", {far} adelante")


def _fire(fire: Hazard, place: Place, voice: Voice, of: str | None) -> list[str]:
    name = title(fire, voice)
    if fire.new and fire.kind == "wildfire":
        name = voice.say("NEW ", "NUEVO ") + re.sub("^(?:a|un) ", "", name)
    lies = where(fire, place, voice, of)
    dated, figures = [*filter(None, [seen(fire, voice)])], []
    if fire.acres:
        figures.append(voice.size(fire.acres))
    if fire.contained is not None and fire.kind == "wildfire":
        # Rounded down, so that 99.6 is never told as 100.
        figures.append(f"{int(fire.contained)}% {voice.say('contained', 'contenido')}")
        if fire.contained >= 100:
            figures[-1] += voice.say(" (may still burn)", " (aún puede arder)")
    elif status := harmless(fire.status):
        figures.append(status)
    head = voice.say(f"{name} is {lies}", f"{name} {lies}")
    return [
        sentence(", ".join([f"{name} {lies}", *dated])),
        *(
            sentence(f"{head}: {', '.join([*figures[:count], *dated])}")
            for count in range(1, len(figures) + 1)
        ),
    ]


def _heat(heat: Hazard, place: Place, voice: Voice, of: str | None) -> list[str]:
    lies = where(heat, place, voice, of)
    when = f", {voice.time(heat.observed_at)}" if heat.observed_at else ""
    return [
        voice.say(f"Unconfirmed heat {lies}{when}.", f"Calor sin confirmar {lies}{when}."),
        voice.say(
            f"Satellite saw heat {lies}{when} (unconfirmed).",
            f"Un satélite vio calor {lies}{when} (sin confirmar).",
        ),
    ]


def _order(order: Hazard, place: Place, voice: Voice, of: str | None) -> list[str]:
    english, spanish = {
        "order": ("Evacuation order", "Orden de evacuación"),
        "warning": ("Evacuation warning", "Aviso de evacuación"),
        "other": ("Evacuation notice", "Notificación de evacuación"),
    }[order.level or "other"]
    status = harmless(order.status, 32) or english
    if "evac" not in status.lower():
        status = f"Evacuation {status}"
    if voice.language == "es":
        status = spanish if status.lower() == english.lower() else f"{spanish} ({status})"
    when = voice.time(order.observed_at) if order.observed_at else None
    sources = [_aside(when), _aside(harmless(order.issuer), when)]
    if order.miles > 0:
        return [f"{status} {where(order, place, voice, of)}{source}." for source in sources]
    name, advice = voice.place(place), ""
    if place.kind != "point":
        name = voice.say(f"part of {name}", f"parte de {name}")
        name += f", {voice.mile(*order.crosses_miles)}" if order.crosses_miles else ""
    elif order.level == "order":
        advice = voice.say(": leave now", ": salga ahora")
    head = f"{status.upper()} {voice.say('for', 'para')} {name}"
    return [f"{head}{source}{advice}." for source in sources]


def _closure(closure: Hazard, place: Place, voice: Voice, of: str | None) -> list[str]:
    issuer, dates = harmless(closure.issuer), None
    if closure.ends_at:
        dates = f"{voice.say('until', 'hasta')} {voice.time(closure.ends_at)}"
    elif closure.observed_at:
        dates = f"{voice.say('dated', 'del')} {voice.time(closure.observed_at)}"
    if closure.crosses_miles and place.stretch:
        trail, closed = place.stretch.trail_name, voice.say("CLOSED", "CERRADO")
        head = f"{trail} {closed} {voice.mile(*closure.crosses_miles)}"
        if only_crosses(closure):
            at = voice.mile(closure.crosses_miles[0])
            head = voice.say(f"Closure crosses {trail} at {at}", f"Cierre cruza el {trail} en {at}")
        tail = _ahead(closure, place, voice)
        return [f"{head}{source}{tail}." for source in (_aside(issuer), _aside(issuer, dates))]
    head = f"{voice.say('Closure', 'Cierre')} {where(closure, place, voice, of)}"
    return [f"{head}{_aside(issuer)}.", f"{head}{_aside(harmless(closure.name), issuer, dates)}."]


def _alert(alert: Hazard, place: Place, voice: Voice, of: str | None) -> list[str]:
    name = harmless(alert.name, 32) or voice.say("Weather alert", "Alerta del tiempo")
    name = voice.say(name, _SPANISH_ALERTS.get(name.lower(), name))
    if alert.miles > 0:
        name += f" {where(alert, place, voice, of)}"
    if alert.starts_at and alert.starts_at > voice.now:
        name += f" {voice.say('from', 'desde')} {voice.time(alert.starts_at)}"
    if alert.ends_at:
        name += f" {voice.say('until', 'hasta')} {voice.time(alert.ends_at)}"
    return [sentence(name)]


def _other(hazard: Hazard, place: Place, voice: Voice, of: str | None) -> list[str]:
    name = harmless(hazard.name, 40) or harmless(hazard.kind) or "?"
    when = _aside(voice.time(hazard.observed_at) if hazard.observed_at else None)
    return [sentence(f"{name}: {where(hazard, place, voice, of)}{when}")]


def _aside(*parts: str | None) -> str:
    given = ", ".join(filter(None, parts))
    return f" ({given})" if given else ""
