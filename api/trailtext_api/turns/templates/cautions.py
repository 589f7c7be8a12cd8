"""How far an answer can be trusted: its age, what could not be checked, and the place assumed."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from trailtext.queries.place_check import Check
from trailtext.records.layer import Layer
from trailtext.records.place import Place
from trailtext.sources.join import Join
from trailtext.sources.summary import Summary
from trailtext.style import Words
from trailtext.wording.lines import Line, Rank
from trailtext.wording.voice import Voice
from trailtext_api.tools.map_tools import GenerateMap
from trailtext_api.turns.facts import Facts, Site, is_at
from trailtext_api.turns.templates import signs

_CHECKED: dict[str, Words] = {
    "evacuations": {"en": "evacuations", "es": "evacuaciones"},
    "closures": {"en": "closures", "es": "cierres"},
    "hotspots": {"en": "heat", "es": "calor"},
}
"""By the source that reads the same snapshots as each part of the place check."""
_UNCOVERED = re.compile("(?:evacuations|official closures) in |fires across ")
"""How a gap is titled where no source covers part of a place. That is no outage."""


def cautions(facts: Facts) -> list[Line]:
    voice = facts.voice
    lines = [*_fire_data(facts, voice), *_gaps(facts, voice), *_picture(facts, voice)]
    for site in facts.sites[:1]:
        lines += [*_official(site, facts, voice), *_position(site.place, facts, voice)]
    if facts.sample:
        forms = ["SAMPLE:", voice.say("SAMPLE (made-up data):", "SAMPLE (datos inventados):")]
        lines.append(Line(Rank.SAMPLE, forms[:1] if voice.terse else forms, "always", signs.never))
    return lines


def outage(voice: Voice, place: Place | None = None) -> Line:
    about = f" {voice.say('for', 'para')} {voice.place(place)}" if place else ""
    words = voice.say(
        f"Can't check fires{about} now. NOT an all-clear.",
        f"No puedo consultar incendios{about}. NO significa que no haya.",
    )
    return Line(Rank.OUTAGE, [words], "always", signs.words(signs.CANNOT, signs.NOT_ALL_CLEAR))


def last_known(checked_at: datetime, voice: Voice) -> Line:
    age, when = voice.age(checked_at), voice.time(checked_at)
    forms = [
        voice.say(
            f"Last known ({age} old), not an all-clear.", f"Datos de hace {age}, sin garantía."
        ),
        voice.say(
            f"Fire data is {age} old ({when}): last known, not an all-clear.",
            f"Últimos datos, de hace {age} ({when}): no significa que no haya peligro.",
        ),
    ]
    said = signs.words(signs.NOT_ALL_CLEAR, r"\d ?(?:h|hrs?|hours?|horas?|min\w*)\b")
    return Line(Rank.OUTAGE, forms, "always", said)


def _fire_data(facts: Facts, voice: Voice) -> Iterator[Line]:
    layers = facts.fire_layers
    measured = [site.proximity for site in facts.sites if site.proximity]
    is_counted = any(found.fire_count is not None for found in measured)
    failed = [layer for layer in layers if layer.status != "queued" or not is_counted]
    for layer in failed[:1]:
        if layer.status == "not_covered":
            yield _not_covered(layer, voice)
        else:
            yield outage(voice, layer.place)
            yield Line(Rank.ADVICE, [voice.say("Try again in 30 min.", "Intente en 30 min.")])
            yield _trust_your_eyes(voice)
    read = [layer for layer in layers if layer not in failed]
    if not (times := [layer.checked_at for layer in read if layer.checked_at]):
        return
    checked_at = min(times)
    has_fires = any(site.fires for site in facts.sites)
    if any(facts.is_stale(layer) for layer in read):
        yield last_known(checked_at, voice)
        if has_fires:
            yield Line(Rank.NOTE, [voice.say("It may be closer now.", "Puede estar más cerca.")])
        return
    when = voice.time(checked_at)
    # A draft that gives a fire's own time has given the older of the two.
    is_dated = any(fire.observed_at for site in facts.sites for fire in site.fires)
    said = None if is_dated else signs.time(checked_at, voice)
    forms = [voice.say(f"As of {when}.", f"Datos: {when}.")]
    if has_fires:
        forms.append(voice.say(f"Checked {when}.", f"Consultado {when}."))
    yield Line(Rank.AGE, forms, "always" if has_fires else "implied", said)
    if not has_fires:
        lag = voice.say("New fires can take hours to show.", "Uno nuevo tarda horas en aparecer.")
        yield Line(Rank.NOTE, [lag])
        yield _trust_your_eyes(voice)


def _trust_your_eyes(voice: Voice) -> Line:
    words = voice.say(
        "If you see smoke or flame, trust your eyes.", "Si ve humo o llamas, confíe en sus ojos."
    )
    return Line(Rank.ADVICE, [words])


def _not_covered(layer: Layer, voice: Voice) -> Line:
    name = voice.place(layer.place) if layer.place else voice.say("That place", "Ese lugar")
    words = voice.say(
        f"{name} is outside the area I cover (US and BC). NOT an all-clear. Ask the local fire "
        "service.",
        f"{name} está fuera de mi cobertura (EEUU y BC). NO significa que no haya peligro. "
        "Pregunte a los bomberos.",
    )
    return Line(Rank.OUTAGE, [words], "always", signs.words(signs.CANNOT))


def _checks(site: Site) -> dict[str, Check]:
    check, failed = site.check, Check(outcome="unavailable")
    parts = [check.checks[k] for k in ("order", "closure", "heat")] if check else (failed,) * 3
    return dict(zip(_CHECKED, parts, strict=True))


def _gaps(facts: Facts, voice: Voice) -> Iterator[Line]:
    """Everything but the fires themselves that could not be checked, or is old."""
    if any(layer.status == "not_covered" for layer in facts.fire_layers):
        return
    failed: list[Words] = []
    partial: list[Words] = []
    old: list[tuple[datetime, Words]] = []
    for layer in facts.layers:
        partial += [gap.title for gap in layer.missing]
        if layer in facts.fire_layers or layer.source in _CHECKED:
            continue
        if layer.status != "queued" and layer.source in (Join.name, Summary.name):
            continue  # a step, not a source: what it failed for is named by its input
        if layer.status != "queued":
            failed.append({language: title.lower() for language, title in layer.title.items()})
        elif layer.checked_at and layer.role != "trail" and layer.stale:
            old.append((layer.checked_at, layer.title))
    for site in facts.sites:
        for source, check in _checks(site).items():
            partial += [gap.title for gap in check.missing]
            if check.outcome == "unavailable":
                failed.append(_CHECKED[source])
            elif check.stale and check.checked_at:
                old.append((check.checked_at, _CHECKED[source]))
    if unseen := [words for words in partial if _UNCOVERED.match(words["en"])]:
        partial = [words for words in partial if words not in unseen]
        names = _listed(unseen, voice).replace("evacuations", "evacuation orders")
        short = voice.say("Part of it is not covered.", "Cobertura parcial.")
        forms = [short, voice.say(f"I can't see {names}.", f"No veo {names}.")]
        is_asked = facts.layers_of("evacuations") or facts.layers_of("closures")
        is_needed = is_asked or any(words["en"].startswith("fires") for words in unseen)
        said = signs.words(signs.CANNOT, "evac|closure|cierre|border|frontera")
        yield Line(Rank.NOTE, forms, "always" if is_needed else "vital", said)
    if failed or partial:
        head = voice.say("Could not check", "No pude consultar")
        names = _listed([*failed, *partial], voice)
        short = voice.say(
            "Some checks failed." if failed else "Some data missing.", "Faltan datos."
        )
        topics = (re.escape(w.get(voice.language, w["en"])[:5]) for w in (*failed, *partial))
        said = signs.words(signs.CANNOT, *topics)
        yield Line(Rank.NOTE, sorted([short, f"{head} {names}."], key=len), "always", said)
    if old:
        age, names = (
            voice.age(min(at for at, _ in old)),
            _listed([w for _, w in old], voice).lower(),
        )
        forms = [
            voice.say(f"Some data {age} old.", f"Hay datos de hace {age}."),
            voice.say(f"Data on {names} is {age} old.", f"Datos de {names}: de hace {age}."),
        ]
        yield Line(Rank.NOTE, forms, "always", signs.never)


def _listed(titles: list[Words], voice: Voice) -> str:
    return ", ".join(dict.fromkeys(words.get(voice.language, words["en"]) for words in titles))


def _official(site: Site, facts: Facts, voice: Voice) -> Iterator[Line]:
    """ "None listed" where a source covers the place, and who to ask where none does."""
    if any(layer.status == "not_covered" for layer in facts.fire_layers):
        return
    checks = _checks(site)
    orders, closures = checks["evacuations"], checks["closures"]
    is_asked = bool(facts.layers_of("evacuations"))
    is_ordered = site.close_orders or any(order.miles == 0 for order in site.of_kind("order"))
    is_threatened = site.place.stretch is None and any(
        f.miles <= 10 for f in site.of_kind("wildfire")
    )
    if orders.outcome == "not_covered" and (is_asked or is_threatened):
        short = voice.say("I can't see evacuation orders here", "No veo órdenes de evacuación aquí")
        forms = [
            f"{short}: {voice.say('ask the sheriff', 'pregunte al sheriff')}.",
            f"{short}: {voice.say('ask the county sheriff', 'pregunte al sheriff del condado')}.",
        ]
        yield _answer(forms, is_asked, signs.words(signs.CANNOT, "sheriff"))
    elif is_asked and orders.checked_at and not is_ordered:
        short = voice.say("No evacuation order listed", "No figura orden de evacuación")
        lag = voice.say(
            "Lists can lag: follow local officials.", "Puede tardar: siga a las autoridades."
        )
        yield Line(Rank.PREFACE, [f"{short}.", f"{short}. {lag}"], "always")
    is_asked = bool(facts.layers_of("closures"))
    is_hiking = site.place.stretch is not None and site.proximity is not None
    if closures.outcome == "not_covered" and (is_asked or is_hiking):
        short = voice.say("I can't see closures here", "No veo los cierres aquí")
        ask = voice.say("ask the ranger district", "pregunte al guardabosques")
        yield _answer([f"{short}.", f"{short}: {ask}."], is_asked, signs.words(signs.CANNOT))
    elif is_asked and closures.outcome == "none":
        short = voice.say("No USFS closure listed", "No figura cierre del USFS")
        forms = [
            f"{short}; {voice.say('others may apply', 'puede haber otros')}.",
            f"{short}; {voice.say('parks and others may have their own', 'puede haber otros')}.",
        ]
        yield Line(Rank.PREFACE, forms, "always")


def _answer(forms: list[str], is_asked: bool, said: signs.Sign) -> Line:
    return Line(Rank.PREFACE, forms, "always", said) if is_asked else Line(Rank.ADVICE, forms)


def _position(place: Place, facts: Facts, voice: Voice) -> Iterator[Line]:
    inbound, reader = facts.inbound, facts.reader
    repair = place.repair or (inbound.repair if is_at(place, inbound.typed) else None)
    if repair == "sign":
        words = voice.say("Longitude read as west.", "Leí la longitud como oeste.")
        yield Line(Rank.NOTE, [words], "always", signs.words("longitud|minus|negativ|signo"))
    elif repair == "swap":
        words = voice.say("I swapped your lat/lon.", "Invertí su lat/lon.")
        yield Line(Rank.NOTE, [words], "always", signs.words("swap|revers|invert"))
    sent_at = None
    if inbound.position is None and reader.position and is_at(place, reader.position):
        sent_at = reader.position.at
    elif place.stretch and reader.place and reader.place_at and is_at(place, reader.place):
        is_old = facts.now - reader.place_at > timedelta(hours=1)
        is_repeated = inbound.position or re.search(r"\d", inbound.text)
        sent_at = reader.place_at if is_old and " mile " in place.name and not is_repeated else None
    if sent_at:
        age = voice.age(sent_at)
        forms = [
            voice.say(f"Position {age} old.", f"Posición de hace {age}."),
            voice.say(f"Used your position from {age} ago.", f"Usé su posición de hace {age}."),
        ]
        yield Line(Rank.NOTE, forms, "always", signs.words("posi[tc]ion|location", "ago|old|hace"))


def _picture(facts: Facts, voice: Voice) -> Iterator[Line]:
    drawings = facts.called(GenerateMap.tool)
    if facts.map_id:
        is_styled = any("sat" in str(call.arguments.get("style")) for call in drawings)
        is_restyled = any(call.arguments.get("style") in ("topo", "contrast") for call in drawings)
        if is_styled or (any(la.role == "base" for la in facts.layers) and not is_restyled):
            words = voice.say("Imagery is not live.", "La imagen no es en vivo.")
            said = signs.words(r"n.?t (?:live|current)|years old|no es (?:en vivo|actual)")
            yield Line(Rank.NOTE, [words], "always", said)
    elif drawings and facts.sites and not any(call.map_id for call in drawings):
        words = voice.say("The map failed.", "El mapa falló.")
        yield Line(
            Rank.NOTE,
            [words],
            "vital",
            signs.words(r"map\b.*(?:fail|fall)|(?:n.?t|no) .*\bmapa?\b"),
        )
