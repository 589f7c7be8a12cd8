"""Puts a reply together: from templates alone, or around a model's draft."""

import re
from collections.abc import Sequence
from dataclasses import replace

from trailtext.channels import gsm
from trailtext.sources.trail import Trail
from trailtext.wording import fixed
from trailtext.wording.lines import Line, Rank, counted, fit, fit_whole
from trailtext_api.turns.facts import Facts, Site
from trailtext_api.turns.templates import signs
from trailtext_api.turns.templates.cautions import cautions
from trailtext_api.turns.templates.findings import TEMPLATES
from trailtext_api.turns.templates.questions import question, unresolved
from trailtext_api.turns.templates.situation import situation

_COUNTS_THE_REST = signs.words(
    r"\b(?:\d+|one|two|three|four|five|six|dos|tres) (?:\w+ )?"
    r"(?:more|others?|mas|(?:wild)?fires|incendios)|\botros? "
)


def has_template(facts: Facts) -> bool:
    """Whether the calls that were made give anything to say."""
    answering = [tool for tool in TEMPLATES if tool != Trail.tool]
    return bool(facts.fire_layers or unresolved(facts) or any(map(facts.called, answering)))


def template(facts: Facts, limit: int, extra: Sequence[Line] = ()) -> str:
    lines = [line for line in (*extra, *_lines(facts)) if line.need != "implied"]
    if not extra and (stopped := unresolved(facts)):
        lines.append(question(stopped, facts.voice))
    if all(line.rank == Rank.SAMPLE for line in lines):
        lines.append(Line(Rank.ANSWER, [fixed.say("apology", facts.reader)], "always"))
    if facts.sites:
        lines = _placed(lines, facts.sites[0], facts)
    return fit(lines, limit, satellite=facts.voice.terse)


def completed(draft: str, facts: Facts, limit: int) -> str | None:
    """The draft with whatever it must not lack. None if that is too long."""
    draft = gsm.plain(draft)
    lines = _lines(facts)
    lacking = [li for li in lines if li.need != "spare" and li.said_in and not li.said_in(draft)]
    for site in facts.sites[:1]:
        lacking += _count_of_fires(draft, site, facts)
        if not _names(site, facts)(" ".join([draft, *(line.forms[0] for line in lacking)])):
            lacking.append(_heading(site, facts))
    # A draft that opens with an order stays ahead of all that is added.
    leads = any(line.rank == Rank.ORDER and line not in lacking for line in lines)
    ended = draft if re.search(r"[.!?]$|://\S+$", draft) or not lacking else f"{draft}."
    body = Line(Rank.ORDER if leads else Rank.NEARBY, [ended], "always")
    return fit_whole(
        [body, *(replace(line, need="always") for line in lacking)],
        limit,
        satellite=facts.voice.terse,
    )


def _lines(facts: Facts) -> list[Line]:
    lines = cautions(facts)
    for tool, write in TEMPLATES.items():
        for call in facts.called(tool)[-1:]:
            lines += write(call, facts)
    for number, site in enumerate(facts.sites):
        lines += _further(site, facts) if number else situation(site, facts)
    return lines


def _further(site: Site, facts: Facts) -> list[Line]:
    """A further place in one piece, so that none of its sentences is read as about the first."""
    lines = sorted(situation(site, facts), key=lambda line: line.rank)
    kept = [line for line in lines if line.need in ("always", "vital") and line.tally is None]
    if not kept:
        return []
    words = [line.forms[0] for line in kept]
    if facts.voice.place(site.place) not in words[0]:
        words.insert(0, _heading(site, facts).forms[0])
    for line in lines:
        if line.tally and line.tally > 1:
            words.append(counted(line.forms[0], line.tally - 1))
    said = signs.both(*(line.said_in for line in lines if line.need != "spare" and line.said_in))
    return [Line(Rank.NOTE, [" ".join(words)], "vital", said)]


def _placed(lines: list[Line], site: Site, facts: Facts) -> list[Line]:
    """The first sentence names the place if it can. Otherwise the place heads the reply."""
    name = facts.voice.place(site.place)
    sure = sorted((line for line in lines if line.need != "spare"), key=lambda line: line.rank)
    if any(line.rank < Rank.PLACE and name in line.forms[0] for line in sure):
        return lines
    first = next((line for line in sure if line.rank > Rank.PLACE), None)
    if first and first.placed and name in first.placed[0]:
        placed = replace(first, forms=first.placed, need="always")
        return [placed if line is first else line for line in lines]
    return [*lines, _heading(site, facts)]


def _heading(site: Site, facts: Facts) -> Line:
    voice, place = facts.voice, site.place
    names = [voice.place(place), voice.place(place, landmark=True)]
    if place.kind == "point" and place.stretch and place.stretch.heading:
        north = place.stretch.heading == "northbound"
        way = voice.say("nobo" if north else "sobo", "al norte" if north else "al sur")
        names = [f"{name} {way}" for name in names]
    return Line(Rank.PLACE, [f"{name}:" for name in names], "always")


def _names(site: Site, facts: Facts) -> signs.Sign:
    """Whether a draft names the place. A mile that the sender has just typed needs no repeating."""
    place = site.place
    landmark = re.escape((place.near or place.name).split(",")[0])
    if place.stretch and " mile " in place.name:
        ends = (place.stretch.from_mile, place.stretch.to_mile)
        miles = "|".join(rf"(?<!\d)(?:{int(mile)}|{round(mile)})\b" for mile in ends)
        is_typed = re.search(miles, facts.inbound.text)
        return signs.words() if is_typed else signs.words(f"{miles}|{landmark}")
    if place.name[0] in "-0123456789":
        return signs.words(rf"{landmark}|{int(abs(place.lat))}\.\d")
    words = re.findall(r"\w{4,}", re.sub(r",.*|\b(?:Pass|Lake|Mount|near)\b", "", place.name))
    return signs.words("|".join(words) or re.escape(place.name[:3]))


def _count_of_fires(draft: str, site: Site, facts: Facts) -> list[Line]:
    """For a draft that neither names nor counts them all."""
    count = (site.proximity and site.proximity.fire_count) or 0
    named = len(site.named_in(draft))
    if count <= max(named, 1) or _COUNTS_THE_REST(draft):
        return []
    words = facts.voice.say(f"{count} fires in all.", f"{count} incendios en total.")
    return [Line(Rank.TALLY, [words], "always")]
