"""What a watch says. It never suggests STOP, CANCEL or END, which carriers take for an opt-out."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from trailtext.channels import gsm
from trailtext.hazards import FIRE_KINDS
from trailtext.locales.clock import clock
from trailtext.queries.hazard import Hazard
from trailtext.queries.watches import MOST_WATCHES, Started, Watching
from trailtext.records.place import Place
from trailtext.records.watch import Watch
from trailtext.style import Words
from trailtext.wording import hazards
from trailtext.wording.lines import Line, Rank, fit, fit_whole
from trailtext.wording.voice import Voice

Refusal: TypeAlias = Literal["not_yours", "not_covered", "too_many", "bad_end", "failed", "retry"]

MOST_NAMED = 4
_LONGEST_NAME = 36
_REFUSALS: dict[Refusal, Words] = {
    "not_yours": {
        "en": "No watch started: alerts go only to the number that asks. They can text WATCH and a "
        "place themselves.",
        "es": "No hay alerta: solo aviso al número que la pide. Esa persona puede escribir WATCH "
        "y un lugar.",
    },
    "not_covered": {
        "en": "No watch started: I have fire data only for the US and BC. Ask the local fire "
        "service.",
        "es": "No hay alerta: solo tengo datos de EEUU y BC. Pregunte a los bomberos.",
    },
    "too_many": {
        "en": f"No watch started: you have {MOST_WATCHES} already. Text UNWATCH and a place to "
        "free one, or WATCHES to list them.",
        "es": f"No hay alerta nueva: ya tiene {MOST_WATCHES}. UNWATCH y un lugar libera una; "
        "WATCHES las muestra.",
    },
    "bad_end": {
        "en": "No watch started: I could not use that last day. Try: WATCH Etna until Sunday.",
        "es": "No hay alerta: no entendí el último día. Pruebe: WATCH Etna hasta el domingo.",
    },
    "failed": {
        "en": "I could not start that watch, so do not count on alerts. Text WATCH and a place to "
        "try again.",
        "es": "No pude iniciar la alerta: no cuente con avisos. Escriba WATCH y un lugar para "
        "intentarlo de nuevo.",
    },
    "retry": {
        "en": "I could not reach your watches just now. Try again in a few minutes.",
        "es": "No pude consultar sus alertas. Intente de nuevo en unos minutos.",
    },
}


@dataclass(frozen=True)
class Item:
    """One piece of news."""

    hazard: Hazard
    place: Place
    told_miles: float | None = None
    """How far off it was last said to be."""


def started(found: Started, voice: Voice) -> list[Line]:
    watch, cap = found.watch, found.daily_alerts
    voice = voice.at(watch.place)
    what, far = _name(watch.place, voice), voice.distance(watch.radius_miles)
    if watch.ahead_miles:
        what += voice.say(" (moves with you)", " (le sigue)")
    until = clock(watch.ends_at, voice.timezone, voice.language)
    forms = [
        voice.say(
            f"Watching {what}, {far} around, until {until}. Max {cap} alerts/day. "
            "Text UNWATCH to finish.",
            f"Vigilo {what}, radio {far}, hasta {until}. Máx {cap} alertas/día. "
            "UNWATCH lo termina.",
        )
    ]
    lines = [Line(Rank.PREFACE, forms, "always")]
    if found.blind:
        forms = [
            voice.say("No fire data now.", "Sin datos ahora."),
            voice.say("Can't get fire data right now.", "Ahora no hay datos de incendios."),
        ]
        lines.append(Line(Rank.PREFACE, forms, "vital"))
    if nearest := found.nearest:
        count, near = found.fire_count, voice.distance(nearest.miles)
        near = near if nearest.miles else voice.say("there", "allí")
        tally = voice.say(
            f"{count} fire{'s' * (count > 1)} in range now",
            f"Ya hay {count} incendio{'s' * (count > 1)}",
        )
        forms = [f"{tally}.", f"{tally} ({near})."]
        forms += [f"{tally}. {form}" for form in hazards.describe(nearest, watch.place, voice)[:1]]
        lines.append(Line(Rank.PREFACE, forms, "vital"))
    if not found.sees_orders:
        forms = [
            voice.say("I can't see evac orders there.", "No veo órdenes de evacuación allí."),
            voice.say(
                "I can't see evacuation orders there; the sheriff issues them.",
                "No veo órdenes de evacuación allí; las da el sheriff.",
            ),
        ]
        lines.append(Line(Rank.ADVICE, forms))
    return lines


def watching(found: Watching, voice: Voice, *, missed: bool = False) -> list[Line]:
    """What was ended and what is still watched. With `missed`, ending none is worth saying."""
    lines = []
    if ended := found.ended:
        head = voice.say("No longer watching", "Ya no vigilo")
        lines.append(Line(Rank.PREFACE, _listed(head, ended, voice)[:2], "always"))
    elif missed and found.watches:
        words = voice.say("No watch matches that.", "Ninguna alerta coincide.")
        lines.append(Line(Rank.PREFACE, [words], "always"))
    if not found.watches:
        words = voice.say(
            "You have no watches now. Text WATCH and a place to start one.",
            "No tiene alertas activas. Escriba WATCH y un lugar para empezar.",
        )
        return [*lines, Line(Rank.PREFACE, [words], "always")]
    head = voice.say("Still watching", "Sigo vigilando")
    head = head if lines else voice.say("Watching", "Vigilo")
    how = voice.say("Text UNWATCH and a place to finish one.", "UNWATCH y un lugar termina una.")
    listed = Line(Rank.PREFACE, _listed(head, found.watches, voice), "always")
    return [*lines, listed, Line(Rank.ADVICE, [how])]


def refusal(reason: Refusal, voice: Voice) -> str:
    return _REFUSALS[reason][voice.language]


def alert(
    items: Sequence[Item],
    total: int,
    voice: Voice,
    *,
    sample: bool,
    quiet_until: datetime | None = None,
) -> tuple[str, int]:
    """The message, and how many items it names. They are the most urgent few of `total`."""
    voice = voice.at(items[0].place)
    how = voice.say("Text UNWATCH to end alerts.", "UNWATCH termina las alertas.")
    frame = [_stamp(voice, sample), Line(Rank.ADVICE, [how])]
    if quiet_until:
        when = clock(quiet_until, voice.timezone, voice.language)
        forms = [
            voice.say("Daily cap hit: urgent only.", "Límite diario: solo urgentes."),
            voice.say(
                f"Daily limit reached: only urgent alerts until {when}.",
                f"Límite diario: solo alertas urgentes hasta {when}.",
            ),
        ]
        frame.append(Line(Rank.NOTE, forms, "always"))
    for count in range(len(items), 0, -1):
        lines = frame + _news(items[:count], voice)
        if more := total - count:
            forms = [
                voice.say(f"+{more} more.", f"+{more} más."),
                voice.say(f"+{more} more: ask me for them.", f"+{more} más: pregúnteme."),
            ]
            lines.append(Line(Rank.TALLY, forms, "always"))
        if body := fit_whole(lines, _limit(voice), satellite=voice.terse):
            return body, count
    return fit(lines, _limit(voice), satellite=voice.terse), 1


def expired(watches: Sequence[Watch], voice: Voice, *, sample: bool) -> str:
    voice = voice.at(watches[0].place)
    head = _listed(voice.say("Watch expired for", "Venció la alerta de"), watches, voice)
    rest = voice.say(
        "No more alerts for it. Text WATCH and a place to start again.",
        "No habrá más avisos. Escriba WATCH y un lugar para renovar.",
    )
    return _whole(head[:2], rest, voice, sample)


def blind(
    watches: Sequence[Watch], topics: set[str], since: datetime, voice: Voice, *, sample: bool
) -> str:
    voice = voice.at(watches[0].place)
    what = voice.say("evacuations", "evacuaciones")
    what = voice.say("fires", "incendios") if "fire" in topics else what
    head = voice.say(f"Can't check {what} for", f"No puedo ver {what} en")
    rest = voice.say(
        f"No data since {voice.time(since)}. Silence is NOT an all-clear.",
        f"Sin datos desde {voice.time(since)}. Sin avisos NO significa sin peligro.",
    )
    return _whole(_listed(head, watches, voice)[:2], rest, voice, sample)


def _news(items: Sequence[Item], voice: Voice) -> list[Line]:
    lines = []
    for place, group in itertools.groupby(items, lambda item: item.place):
        own, local = list(group), voice.at(place)
        # An order that covers the place names it.
        if own[0].hazard.kind != "order" or own[0].hazard.miles:
            names = [f"{_name(place, local)}:", f"{local.place(place, landmark=True)}:"]
            lines.append(Line(Rank.URGENT, names, "always"))
        for item in own:
            forms = hazards.describe(item.hazard, place, local)
            if place.kind == "trail" and item.hazard.crosses_miles and item.hazard.miles:
                # It is on the trail beyond the stretch, and those miles do not say how near it is.
                far = local.distance(item.hazard.miles)
                gap = local.say(f"{far} from your stretch.", f"A {far} de su tramo.")
                forms = [f"{form} {gap}" for form in forms]
            if item.told_miles and item.hazard.kind in FIRE_KINDS:
                was = local.distance(item.told_miles)
                was = local.say(f"Closer: was {was}.", f"Más cerca: estaba a {was}.")
                forms = [forms[0], *(f"{form} {was}" for form in forms)]
            lines.append(Line(Rank.URGENT, forms, "always"))
    return lines


def _whole(head: Sequence[str], rest: str, voice: Voice, sample: bool) -> str:
    lines = [_stamp(voice, sample), Line(Rank.ANSWER, head, "always")]
    lines.append(Line(Rank.NOTE, [rest], "always"))
    return fit(lines, _limit(voice), satellite=voice.terse)


def _listed(head: str, watches: Sequence[Watch], voice: Voice) -> list[str]:
    """As a count, by name, and with each one's end."""
    names = [_name(watch.place, voice) for watch in watches]
    count = f"{len(names)} {voice.say('places', 'lugares')}" if names[1:] else names[0]
    dated = [
        f"{name} {voice.say('until', 'hasta')} {voice.at(watch.place).time(watch.ends_at)}"
        for name, watch in zip(names, watches, strict=True)
    ]
    return [f"{head} {listed}." for listed in (count, "; ".join(names), "; ".join(dated))]


def _stamp(voice: Voice, sample: bool) -> Line:
    """With its date, since a messenger may be switched on days later."""
    when = clock(voice.now, voice.timezone, voice.language)
    return Line(Rank.SAMPLE, [f"{'SAMPLE ' * sample}{when}."], "always")


def _name(place: Place, voice: Voice) -> str:
    name = voice.place(place)
    if len(name) > _LONGEST_NAME and (stretch := place.stretch):
        miles = voice.mile(stretch.from_mile, stretch.to_mile)
        return f"{stretch.trail_name[: _LONGEST_NAME - len(miles) - 1].strip()} {miles}"
    return name[:_LONGEST_NAME].strip()


def _limit(voice: Voice) -> int:
    return gsm.SATELLITE_LIMIT if voice.terse else gsm.PHONE_LIMIT
