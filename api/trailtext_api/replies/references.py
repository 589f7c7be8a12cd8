"""A draft as references and own words, and the reply that they stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from trailtext.records.told import Told
from trailtext.records.turn import Traced
from trailtext.settings import Settings
from trailtext.statements import phrasebook
from trailtext.statements.composer import Composed, compose
from trailtext.statements.statement import Need, Rank, Statement
from trailtext_api.replies import measurements
from trailtext_api.replies.absences import CLOSE_FIRES
from trailtext_api.replies.cautions import cautions
from trailtext_api.replies.datasets import datasets
from trailtext_api.replies.facts import Facts
from trailtext_api.replies.findings import findings
from trailtext_api.replies.shelters import shelters
from trailtext_api.replies.situation import situation
from trailtext_api.replies.watches import confirmations

Cite: TypeAlias = str | Statement
"""A reference's name, without its braces, or a statement that the caller made."""

REPORT = "report"
FORWARD = "forward"
"""Has the whole reply written so that the sender can pass it on to a satellite messenger."""
NO_COMFORT = "no_comfort"
"""Leaves the report out unless it tells of a hazard or a gap."""
_LONGEST_DRAFT = 2000
_REFERENCE = re.compile(r"\{+\s*([^{}]*?)\s*\}+")


def statements(facts: Facts) -> list[Statement]:
    """All that may be told of these results."""
    return [
        *confirmations(facts),
        *(each for site in facts.sites for each in situation(site, facts)),
        *findings(facts),
        *shelters(facts),
        *measurements.measurements(facts),
        *datasets(facts),
        *cautions(facts),
    ]


def parse(draft: str) -> list[Cite]:
    """Whatever is outside braces, and is more than punctuation, is the model's own words."""
    cites: list[Cite] = []
    for number, piece in enumerate(_REFERENCE.split(draft[:_LONGEST_DRAFT])):
        if number % 2:
            cites.append(piece.lower())
        elif any(character.isalnum() for character in piece):
            words = " ".join(piece.lstrip(" \n.,;").split())
            cites.append(Statement("own_words", f"own:{number}", [words], Rank.ADVICE))
    return cites


def is_own(cite: Cite) -> bool:
    return isinstance(cite, Statement) and cite.kind == "own_words"


def own_words_in(cites: Sequence[Cite]) -> list[str]:
    return [cite.forms[0] for cite in cites if isinstance(cite, Statement) and is_own(cite)]


@dataclass(frozen=True)
class Assembled:
    composed: Composed
    cited: set[str]
    """The keys of the statements that were cited one by one."""
    is_report_cited: bool
    unknown: list[str]
    """References to nothing."""

    @property
    def sent(self) -> list[Statement]:
        return [statement for statement, _ in self.composed.sent]

    @property
    def told(self) -> list[Told]:
        hazards = [statement.hazard for statement in self.sent if statement.hazard]
        return [Told(kind=kind, id=id_) for kind, id_ in {(h.kind, h.id): 0 for h in hazards}]

    @property
    def says_something(self) -> bool:
        return any(each.rank not in (Rank.SAMPLE, Rank.PLACE) for each in self.sent)

    def trace(self) -> list[Traced]:
        def traced(statement: Statement, text: str, is_sent: bool) -> Traced:
            is_must, hazard = statement.need == Need.MUST, statement.hazard
            is_cited = statement.key in self.cited or self.is_report_cited
            why = "It must be told." if is_must else "It is in the standard report."
            return Traced(
                kind=statement.kind,
                key=statement.key,
                text=text,
                fate="dropped" if not is_sent else "cited" if is_cited else "added",
                why="There was no room." if not is_sent else None if is_cited else why,
                must=is_must,
                answers=sorted(statement.answers),
                place=statement.place and statement.place.name,
                hazard=hazard and Told(kind=hazard.kind, id=hazard.id),
            )

        nothing = "Nothing has that name."
        return [
            *(traced(statement, text, True) for statement, text in self.composed.sent),
            *(traced(each, each.forms[-1], False) for each in self.composed.left_out),
            *(
                Traced(kind="reference", key=name, text=f"{{{name}}}", fate="dropped", why=nothing)
                for name in self.unknown
            ),
        ]


def assemble(
    cites: Sequence[Cite], facts: Facts, settings: Settings, limit: int, shown: Sequence[str] = ()
) -> Assembled:
    """`shown` are the keys of the statements that the model knows as s1, s2 and so on."""
    facts = replace(facts, cited={cite for cite in cites if isinstance(cite, str)})
    if FORWARD in facts.cited:
        facts.reader = facts.reader.model_copy(update={"device": "satellite"})
        cites, limit = [cite for cite in cites if cite != FORWARD], facts.voice.limit
    report = statements(facts)
    if NO_COMFORT in facts.cited:
        cites = [cite for cite in cites if cite != NO_COMFORT]
        report = report if any(each.hazard or each.kind == "gap" for each in report) else []
    sides: tuple[list[Statement], list[Statement]] = ([], [])
    unknown, is_report_cited, is_any_cited = [], False, False
    for cite in cites:
        if cite == REPORT:
            is_report_cited = True
        elif isinstance(cite, Statement):
            (report if cite.need == Need.MUST else sides[is_report_cited]).append(cite)
        elif found := _resolve(cite, report, facts, settings, shown):
            sides[is_report_cited].extend(found)
            is_any_cited = True
        else:
            unknown.append(cite[:40])
    in_full = is_report_cited or not is_any_cited
    before, after = sides if is_report_cited else ([], sides[0])
    cited = {each.key for each in (*before, *after)}
    if any(each.kind == "forecast" for each in (*before, *after)):
        after += [each for each in report if each.key == "issued"]

    def composed(after: list[Statement]) -> Composed:
        terse = facts.voice.terse
        return compose(report, limit, satellite=terse, before=before, after=after, in_full=in_full)

    result = composed(after)
    close = [each for each in report if each.key == CLOSE_FIRES]
    if close and result.sent and result.sent[-1][0].kind == "place":
        # The place would head nothing, as after a request for a trail's map alone.
        result = composed([*after, *close])
    return Assembled(result, cited, is_report_cited, unknown)


def _resolve(
    name: str, report: list[Statement], facts: Facts, settings: Settings, shown: Sequence[str]
) -> list[Statement]:
    if number := re.fullmatch(r"s([1-9]\d{0,3})", name):
        keys = shown[int(number[1]) - 1 : int(number[1])]
        return [each for each in report if each.key in keys][:1]
    if answering := [each for each in report if name in each.answers]:
        return answering
    if name in ("wind", "rain") and (
        forecast := [each for each in report if "forecast" in each.answers]
    ):
        return forecast
    if name in measurements.NAMES:
        return [Statement("caution", f"unknown:{name}", facts.voice.forms(f"unknown.{name}"))]
    if re.fullmatch(r"forecast_\w+", name) and any(each.kind == "forecast" for each in report):
        beyond = Statement("caution", "beyond", [facts.voice.say("weather.out_of_range")])
        return [beyond, *(each for each in report if "forecast" in each.answers)]
    return list(filter(None, [phrasebook.look_up(name, facts.voice, settings, facts.example_mile)]))
