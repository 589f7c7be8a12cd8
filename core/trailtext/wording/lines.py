"""A reply as ranked sentences, and the best of them that fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from trailtext.channels import gsm

LEFT_OUT, PLURAL = "#n", "#s"
"""In a tally's words: how many fires no sentence names, and an s if that is more than one."""


class Rank(IntEnum):
    """The order of a reply, which is also that in which sentences are given room."""

    SAMPLE = 0
    ORDER = 1
    OUTAGE = 2
    PLACE = 3
    PREFACE = 4
    HEAT = 5
    URGENT = 6
    CLOSURE = 7
    ANSWER = 8
    NEARBY = 9
    MORE = 10
    TALLY = 11
    NOTE = 12
    AGE = 13
    ADVICE = 14


@dataclass(frozen=True)
class Line:
    rank: Rank
    forms: Sequence[str]
    """Ways to say it, shortest first."""
    need: Literal["always", "vital", "spare", "implied"] = "spare"
    """A vital line gives way only to one that is always sent, or is vital and more urgent. An
    implied one is part of another line, so it is only ever added to a draft."""
    said_in: Callable[[str], object] | None = None
    """Whether a model's draft already says it. With none, it is never added to a draft."""
    placed: Sequence[str] = ()
    """Forms that also name the place, for when it opens the reply."""
    squeezed: Sequence[str] = ()
    """Forms for a vital line that would otherwise be left out, shortest first."""
    names_fire: bool = False
    tally: int | None = None
    """How many fires there are, for the line that counts those left out."""


def fit(lines: Sequence[Line], limit: int, *, satellite: bool) -> str:
    """At most `limit` characters of GSM-7, even if the lines that are always sent must be cut."""
    page = _Page(lines, limit, satellite)
    page.cut_to_fit()
    page.add_vital()
    return page.filled()


def fit_whole(lines: Sequence[Line], limit: int, *, satellite: bool) -> str | None:
    """As `fit`, but None if a line that is always sent would have to be cut."""
    page = _Page(lines, limit, satellite)
    return page.filled() if page.fits() else None


def counted(words: str, count: int) -> str:
    return words.replace(LEFT_OUT, str(count)).replace(PLURAL, "" if count == 1 else "s")


class _Page:
    def __init__(self, lines: Sequence[Line], limit: int, satellite: bool) -> None:
        self._limit = limit
        self._lines = sorted(lines, key=lambda line: line.rank)
        self._forms = [
            [gsm.plain(form, satellite=satellite) for form in line.forms] for line in self._lines
        ]
        self._chosen = [
            forms[0] if line.need == "always" else ""
            for line, forms in zip(self._lines, self._forms, strict=True)
        ]

    def fits(self) -> bool:
        return gsm.length(self._text()) <= self._limit

    def cut_to_fit(self) -> None:
        """Facts lose their last words before any warning or age does."""
        while not self.fits():
            facts = [
                number
                for number, line in enumerate(self._lines)
                if Rank.ORDER <= line.rank <= Rank.MORE
                and line.rank != Rank.OUTAGE
                and self._chosen[number].count(" ") > 3
            ]
            longest = max(facts or range(len(self._lines)), key=lambda n: len(self._chosen[n]))
            kept = self._chosen[longest].rpartition(" ")[0].rstrip(",:;(.")
            unclosed = kept.count("(") - kept.count(")")
            self._chosen[longest] = kept and f"{kept}{')' * unclosed}."

    def add_vital(self) -> None:
        for number, line in enumerate(self._lines):
            if line.need == "vital":
                last = [gsm.plain(form, satellite=True) for form in reversed(line.squeezed)]
                any(self._try(number, form) for form in (self._forms[number][0], *last))

    def filled(self) -> str:
        """What must be said is said in full before anything spare gets room."""
        has_skipped_a_fire = False
        for number in sorted(range(len(self._lines)), key=lambda n: self._lines[n].need == "spare"):
            is_spare_fire = self._lines[number].names_fire and self._lines[number].need == "spare"
            # Naming a farther fire, only because its name is shorter, would hide a nearer one.
            if not (is_spare_fire and has_skipped_a_fire):
                fits = any(self._try(number, form) for form in reversed(self._forms[number]))
                has_skipped_a_fire |= is_spare_fire and not fits
        return self._text()

    def _try(self, number: int, form: str) -> bool:
        before, self._chosen[number] = self._chosen[number], form
        if not (fits := self.fits()):
            self._chosen[number] = before
        return fits

    def _text(self) -> str:
        shown = [pair for pair in zip(self._lines, self._chosen, strict=True) if pair[1]]
        named = sum(line.names_fire for line, _ in shown)
        return " ".join(
            words if line.tally is None else counted(words, line.tally - named)
            for line, words in shown
            if line.tally is None or line.tally > named
        )
