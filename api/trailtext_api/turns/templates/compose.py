"""Puts a reply together: from templates alone, or around a model's draft."""

import re
from collections.abc import Sequence
from dataclasses import replace

from trailtext.sms import gsm
from trailtext.wording import fixed
from trailtext.wording.lines import Line, Rank, fit, fit_whole
from trailtext_api.turns.facts import Facts, Site
from trailtext_api.turns.templates import signs
from trailtext_api.turns.templates.cautions import cautions
from trailtext_api.turns.templates.findings import TEMPLATES
from trailtext_api.turns.templates.questions import question, unresolved
from trailtext_api.turns.templates.situation import situation


def template(facts: Facts, limit: int, extra: Sequence[Line] = ()) -> str:
    lines = [*extra, *_lines(facts)]
    if not extra and (stopped := unresolved(facts)):
        lines.append(question(stopped, facts.voice))
    if all(line.rank == Rank.SAMPLE for line in lines):
        lines.append(Line(Rank.ANSWER, [fixed.say("apology", facts.reader)], "always"))
    return fit(lines, limit, satellite=facts.voice.terse)


def completed(draft: str, facts: Facts, limit: int) -> str | None:
    """The draft with whatever it must not lack. None if that is too long."""
    lacking = [
        line
        for line in _lines(facts)
        if line.need != "spare" and line.said_in and not line.said_in(draft)
    ]
    lacking += _tally(draft, facts)
    # An order that the draft opens with stays ahead of all that is added.
    is_order = any(line.rank == Rank.ORDER for line in _lines(facts) if line.need == "always")
    leads = is_order and all(line.rank != Rank.ORDER for line in lacking)
    body = Line(Rank.ORDER if leads else Rank.NEARBY, [_ended(draft)], "always")
    return fit_whole([body, *lacking], limit, satellite=facts.voice.terse)


def _lines(facts: Facts) -> list[Line]:
    lines = cautions(facts)
    for tool, write in TEMPLATES.items():
        for call in facts.called(tool)[-1:]:
            lines += write(call, facts)
    for number, site in enumerate(facts.sites):
        found = situation(site, facts)
        if number:
            # Each further place follows whole, so that no sentence is read as about another.
            kept = sorted((li for li in found if li.need != "spare"), key=lambda li: li.rank)
            found = [replace(li, rank=Rank.NOTE, names_fire=False) for li in kept if not li.tally]
            lines += [replace(_heading(site, facts), rank=Rank.NOTE)] if found else []
        lines += found
        if number == 0:
            lines += _unless_named(site, facts, lines)
    return lines


def _heading(site: Site, facts: Facts) -> Line:
    voice, place = facts.voice, site.place
    names = [voice.place(place), voice.place(place, landmark=True)]
    if place.kind == "point" and place.stretch and place.stretch.heading:
        north = place.stretch.heading == "northbound"
        way = voice.say("nobo" if north else "sobo", "al norte" if north else "al sur")
        names = [f"{name} {way}" for name in names]
    return Line(Rank.PLACE, [f"{name}:" for name in names], "always", _names(site, facts))


def _unless_named(site: Site, facts: Facts, lines: list[Line]) -> list[Line]:
    """The place heads the reply unless a sentence that is always sent names it."""
    name, heading = facts.voice.place(site.place), _heading(site, facts)
    naming = [li for li in lines if li.need == "always" and all(name in f for f in li.forms)]
    if naming:
        return [replace(heading, forms=[""], need="spare")] if False else []
    has_preface = any(line.rank == Rank.PREFACE for line in lines)
    return [replace(heading, rank=Rank.OUTAGE) if has_preface and False else heading]


def _names(site: Site, facts: Facts) -> signs.Sign:
    """A mile or position that the sender has just given needs no repeating."""
    place = site.place
    stretch = place.stretch
    if stretch and " mile " in place.name:
        miles = "|".join(rf"\b{int(mile)}\b" for mile in (stretch.from_mile, stretch.to_mile))
        if re.search(miles, facts.inbound.text):
            return signs.words()
        return signs.words(f"{miles}|{re.escape(place.near or place.name)}")
    if place.name[0] in "-0123456789":
        return signs.words(f"{re.escape(place.near or place.name)}|{int(abs(place.lat))}\\.\\d")
    words = re.findall(r"\w{4,}", place.name.split(",")[0].replace("Section", "")) or [
        place.name[:3]
    ]
    return signs.words("|".join(words))


def _tally(draft: str, facts: Facts) -> list[Line]:
    """Counts the fires that a draft neither names nor counts."""
    for site in facts.sites[:1]:
        count = site.proximity.fire_count if site.proximity else None
        named = sum(fire.name.lower() in draft.lower() for fire in site.fires)
        counts = r"\b(?:\d+|one|two|three|four|five|six|dos|tres) (?:\w+ )?(?:more|other|mas|(?:wild)?fires|incendios)|otros? \w+"
        if count and count > max(named, 1) and not signs.words(counts)(draft):
            words = facts.voice.say(f"{count} fires in all.", f"{count} incendios en total.")
            return [Line(Rank.TALLY, [words], "always")]
    return []


def _ended(draft: str) -> str:
    draft = gsm.plain(draft)
    return draft if draft[-1:] in ".!?" else f"{draft}."
