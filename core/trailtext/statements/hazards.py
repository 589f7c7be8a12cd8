"""One hazard as a statement."""

import re
from collections.abc import Callable

from trailtext import locales
from trailtext.hazards import ALERT, CLOSURE, HEAT, MESSAGE, ORDER, PLANNED_BURN, WILDFIRE
from trailtext.queries.hazard import CROSSING_MILES, ENDED_LEVELS, Hazard
from trailtext.records.place import FIRE_REF, Place
from trailtext.statements import messages
from trailtext.statements.names import harmless
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.telling import CLOSE_MILES, Telling
from trailtext.statements.voice import Voice, aside, capitalised, sentence

_SHORT_NAME = 24

Wordings = tuple[list[str], list[str]]
"""A statement's forms and its squeezed forms."""


def tell(told: Telling, rank: Rank, need: Need, ranked: str | None = None) -> Statement:
    """`ranked` tells a fire as the "biggest", the "next" or the "nearest"."""
    hazard, voice = told.hazard, told.voice
    forms, squeezed = _WORDINGS.get(hazard.kind, _other)(told)
    if ranked:
        forms = _ranked_fire(told, ranked)
    if need != Need.MUST and hazard.miles > CLOSE_MILES:
        squeezed = []  # The count of those left out says as much.
    if told.names_place and not told.is_the_place:
        name = short_name(told.place, voice)
        squeezed = [voice.say("place.before", place=name, words=each) for each in squeezed]
        if not told.can_name_place:
            names = [voice.place(told.place, landmark=n == 0) for n in range(len(forms))]
            pairs = zip(names, forms, strict=True)
            forms = [voice.say("place.before", place=name, words=each) for name, each in pairs]
    answers = {
        "side": hazard.miles_ahead,
        "containment": hazard.is_fire and containment(hazard, voice),
    }
    is_ordered_out = hazard.level == "order" and hazard.is_in_force and not hazard.miles
    return Statement(
        "hazard",
        key_of(hazard, told.place),
        list(dict.fromkeys(forms)),
        rank,
        need,
        told.place,
        hazard,
        hazard.observed_at,
        squeezed,
        frozenset(name for name in answers if answers[name] and need == Need.MUST),
        frozenset({"leave_if_unsafe"} if is_ordered_out else ()),
    )


def key_of(hazard: Hazard, place: Place) -> str:
    return f"{hazard.kind}:{hazard.id}:{place.name}"


def short_name(place: Place, voice: Voice) -> str:
    """The place in a few characters. A long name keeps its first words."""
    name = voice.place(place)
    if len(name) > _SHORT_NAME and (stretch := place.stretch):
        miles = voice.mile(stretch.from_mile, stretch.to_mile)
        return f"{stretch.trail_name[: _SHORT_NAME - len(miles) - 1].strip()} {miles}"
    if len(name) > _SHORT_NAME and name[0].islower():
        return capitalised(voice.say("place.described"))  # "The way from A to" would be no name.
    words = name.split()
    while len(words) > 1 and len(" ".join(words)) > _SHORT_NAME:
        words.pop()
    return " ".join(words)[:_SHORT_NAME].rstrip(",")


def title(fire: Hazard, voice: Voice) -> str:
    """As in "Alder Fire", "planned burn Fern Bench" or "an unnamed fire"."""
    key = "burn" if fire.kind == PLANNED_BURN.name else "fire"
    if not (name := fire.named and harmless(fire.name)):
        return voice.say(f"{key}.unnamed")
    is_complex = key == "fire" and name.endswith(" Complex")
    return voice.say("fire.complex" if is_complex else f"{key}.named", name=name)


def only_crosses(closure: Hazard) -> bool:
    covered = closure.crosses_miles
    return covered is not None and covered[1] - covered[0] < CROSSING_MILES


def fire_figures(fire: Hazard, voice: Voice) -> list[str]:
    """Its size, then its containment."""
    size = voice.size(fire.acres) if fire.acres else None
    return list(filter(None, (size, containment(fire, voice))))


def containment(fire: Hazard, voice: Voice) -> str | None:
    if fire.contained is not None and fire.kind == WILDFIRE.name:
        # Rounded down, so that 99.6 is never told as 100.
        key = "fire.fully_contained" if fire.contained >= 100 else "fire.contained"
        return voice.say(key, percent=int(fire.contained))
    status = harmless(fire.status)
    return status and translated("fire.status", status, voice)


def fire_seen(fire: Hazard, voice: Voice) -> list[str]:
    """What is known of when it was seen. No form of its sentence goes without this."""
    if fire.is_old_report(voice.now) and fire.discovered_at:
        parts = [voice.say("fire.old_report", date=voice.date(fire.discovered_at))]
    else:
        parts = [voice.say("fire.long_contained")] if fire.is_long_contained(voice.now) else []
        parts += [voice.say("fire.unmapped")] if fire.unmapped else []
        if fire.observed_at:
            key = "fire.reported" if fire.unmapped else "fire.mapped"
            key = "fire.estimated" if fire.estimated else key
            parts.append(voice.say(key, time=voice.time(fire.observed_at)))
    return parts + ([voice.say("fire.unlisted")] if fire.unlisted_at else [])


def translated(group: str, words: str, voice: Voice) -> str:
    """A feed's stock phrase in the reader's language, if the catalogue has it."""
    key = f"{group}.{re.sub('[^a-z]+', '_', words.lower())}"
    return voice.say(key) if locales.has(key) else words


def _figures_told(fire: Hazard, voice: Voice) -> list[str]:
    """ "Long since contained" takes the place of a percentage."""
    return fire_figures(fire, voice)[: 1 if fire.is_long_contained(voice.now) else 2]


def _fire(told: Telling) -> Wordings:
    fire, voice = told.hazard, told.voice
    name, seen = title(fire, voice), fire_seen(fire, voice)
    figures = _figures_told(fire, voice)[: told.most_figures]
    if fire.new and fire.kind == WILDFIRE.name:
        is_named = fire.named and harmless(fire.name)
        name = voice.say("fire.new", fire=name if is_named else voice.pick(told.kind.one))

    asked = containment(fire, voice) if told.tells_containment else None

    def form(count: int, landmark: bool = False) -> str:
        head = voice.say("fire.lies", fire=name, where=told.where(landmark=landmark))
        head = name if told.is_the_place else head
        shown = [each for n, each in enumerate(figures) if n < count or each == asked]
        facts = ", ".join([*shown, *seen])
        return sentence(f"{head}{':' if shown else ','} {facts}" if facts else head)

    noun = voice.say("burn.noun" if fire.kind == PLANNED_BURN.name else "fire.noun")
    squeezed = [sentence(f"{each} {told.briefly()}") for each in (title(fire, voice), noun)]
    return [form(2, landmark=True), form(2), form(1), form(0)], squeezed


def _ranked_fire(told: Telling, ranked: str) -> list[str]:
    fire, voice = told.hazard, told.voice
    figures, seen = _figures_told(fire, voice), fire_seen(fire, voice)
    is_inside = not fire.miles and told.place.kind == "region"
    is_first = ranked == "biggest" and told.names_place
    where = [] if is_inside and (is_first or not told.names_place) else [told.where()]
    key = "fire.biggest_in" if is_inside and is_first else f"fire.{ranked}"
    head = voice.say(key, fire=title(fire, voice), place=voice.place(told.place))
    kept = (figures, figures[:1], figures[: ranked != "nearest"])
    return [sentence(", ".join([head, *where, *each, *seen])) for each in kept]


def _heat(told: Telling) -> Wordings:
    when = f", {told.when()}" if told.when() else ""
    forms = told.voice.forms("heat.seen", where=told.where() + when)
    return forms, [told.voice.say("heat.squeezed", where=told.briefly())]


def order_status(order: Hazard, voice: Voice) -> str:
    """What an evacuation notice is called, in its issuer's words where they add something."""
    level = order.level or "other"
    key = f"order.level.{level}"
    status = harmless(order.status, 32) if level not in ("shelter", *ENDED_LEVELS) else None
    if not status or status.lower() == locales.say(key, locales.ENGLISH).lower():
        return voice.say(key)
    wording = "order.status" if "evac" in status.lower() else "order.status_alone"
    return voice.say(wording, level=voice.say(key), status=status)


def _order(told: Telling) -> Wordings:
    order, voice, level = told.hazard, told.voice, told.hazard.level or "other"
    status = order_status(order, voice)
    cause = (cause := harmless(order.cause)) and translated("cause", cause, voice)
    asides = [aside(cause, harmless(order.issuer), told.when()), aside(cause, told.when())]
    label = voice.say(f"order.squeezed.{level}")
    end = voice.say("order.unlisted") if order.unlisted_at else ""
    if order.miles > 0:
        forms = [sentence(f"{status} {told.where()}{each}{end}") for each in asides]
        return forms, [sentence(f"{label} {voice.away(order.miles, order.direction)}")]
    name = voice.place(told.place)
    if told.place.kind != "point" and order.crosses_miles and (stretch := told.place.stretch):
        name = voice.say("place.on_trail", trail=stretch.trail_name, miles=told.covered())
    elif told.place.kind != "point":
        is_a_fire = (told.place.ref or "").startswith(FIRE_REF)
        name = voice.say("order.at_fire" if is_a_fire else "order.part_of", place=name)
    elif not end and level in ("order", "shelter"):
        is_out = level == "order" and told.may_have_left
        end = voice.say(f"order.advice.{'out' if is_out else level}")
    head = voice.say(
        "order.for", status=status.upper() if order.is_in_force else status, place=name
    )
    is_here = told.place.kind == "point"
    squeezed = sentence(label.upper() if is_here else f"{label} {voice.say('where.in_the_area')}")
    forms = [f"{head}{each}{end}" for each in asides]
    if order.town and order.town not in name:
        placed = voice.say("order.towns", notice=head, towns=order.town)
        forms = [*(f"{placed}{each}{end}" for each in asides), forms[-1]]
    return list(map(sentence, forms)), [squeezed]


def _closure(told: Telling) -> Wordings:
    closure, voice, stretch = told.hazard, told.voice, told.place.stretch
    issuer, dates = harmless(closure.issuer), None
    if closure.ends_at:
        dates = voice.say("hazard.until", time=voice.time(closure.ends_at))
    elif closure.observed_at:
        dates = voice.say("closure.dated", time=told.when())
    if not (closure.crosses_miles and stretch):
        return _closure_from_afar(told, issuer, dates)
    key = "closure.crosses" if only_crosses(closure) else "closure.closed"
    miles = voice.mile(closure.crosses_miles[0]) if only_crosses(closure) else told.covered()
    head = voice.say(key, trail=stretch.trail_name, miles=miles)
    first, last = closure.crosses_miles
    is_inside = told.place.kind == "point" and first <= stretch.from_mile <= last
    end = voice.say("closure.here") if is_inside and not closure.miles else told.along()
    if not end and told.place.kind == "point" and not is_inside:
        gap = min(abs(mile - stretch.from_mile) for mile in (first, last))
        end = f", {voice.say('along.by_trail', distance=voice.distance(gap))}"
    forms = [
        sentence(head + aside(*each, told.unlisted()) + end)
        for each in ((issuer, dates), (issuer,))
    ]
    squeezed = voice.say(f"{key}.squeezed", miles=voice.mile(*closure.crosses_miles))
    return forms, list(dict.fromkeys([sentence(squeezed.removesuffix(".") + end), squeezed]))


def _closure_from_afar(told: Telling, issuer: str | None, dates: str | None) -> Wordings:
    """For someone who is not on the trail that it closes."""
    closure, voice = told.hazard, told.voice
    name = harmless(closure.name) if closure.named else None
    head = voice.say("closure.at", where=told.where())
    asides = [(name, issuer, dates), (issuer if closure.miles else name or issuer,)]
    lies = voice.away(closure.miles, None) if closure.miles else told.here()
    squeezed = sentence(voice.say("closure.at", where=lies))
    if (closes := closure.closes) and (trail := harmless(closes.trail_name, 40)):
        miles = voice.mile(closes.from_mile, closes.to_mile)
        head = f"{voice.say('closure.closed', trail=trail, miles=miles)}, {told.where()}"
        asides = [(issuer, dates), (issuer,)]
        squeezed = sentence(voice.say("closure.closed", trail=trail, miles=miles))
    return [sentence(head + aside(*each, told.unlisted())) for each in asides], [squeezed]


def _alert(told: Telling) -> Wordings:
    alert, voice = told.hazard, told.voice
    name = harmless(alert.name, 32)
    parts = [translated("alert", name, voice) if name else voice.pick(told.kind.one)]
    parts += [told.where()] if alert.miles > 0 else []
    squeezed = [sentence(" ".join(parts))]
    if alert.starts_at and alert.starts_at > voice.now:
        parts.append(voice.say("hazard.from", time=voice.time(alert.starts_at)))
    if alert.ends_at:
        parts.append(voice.say("hazard.until", time=voice.time(alert.ends_at)))
    return [sentence(" ".join(parts) + aside(told.unlisted()))], squeezed


def _other(told: Telling) -> Wordings:
    hazard, kind, voice = told.hazard, told.kind, told.voice
    noun, name = capitalised(voice.pick(kind.one)), harmless(hazard.name, 40)
    own = voice.pick(kind.statuses.get(hazard.status or "", {}))
    status, issuer = own or harmless(hazard.status), harmless(hazard.issuer)
    dated = hazard.observed_at and voice.say("closure.dated", time=told.when())
    until = hazard.ends_at and voice.say("hazard.until", time=voice.time(hazard.ends_at))
    head = f"{noun}: {name}," if name and hazard.named and name != noun else f"{noun}:"
    forms = [
        sentence(f"{head} {told.where()}{aside(status, *each, told.unlisted())}")
        for each in ((issuer, dated, until), (issuer, until or dated), (until or dated,))
    ]
    if kind.advice:
        advice = sentence(voice.pick(kind.advice).removesuffix("."))
        forms = [*(f"{form} {advice}" for form in forms[:2]), *forms[1:]]
    labels = dict.fromkeys([name if name and hazard.named and not own else noun, noun])
    return forms, [sentence(f"{label}{aside(own)} {told.briefly()}") for label in labels]


_WORDINGS: dict[str, Callable[[Telling], Wordings]] = {
    WILDFIRE.name: _fire,
    PLANNED_BURN.name: _fire,
    HEAT.name: _heat,
    ORDER.name: _order,
    MESSAGE.name: messages.wordings,
    CLOSURE.name: _closure,
    ALERT.name: _alert,
}
"""A kind that is not here is told by its noun, name, status and distance."""
