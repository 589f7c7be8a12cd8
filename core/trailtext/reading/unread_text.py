"""What is left of a text as the location grammar reads it, and the numbers in it."""

import re

from trailtext.reading.place_words import any_of, words_in
from trailtext.types import KM_PER_MILE, Span

NUMBER = r"(?<![\d$])(?<!\d[.,:])\d{1,6}(?:,\d{3})?(?:[.,]\d{1,2})?(?![\d%]|[.:]\d)"
DISTANCE = any_of("miles", "km")

_TAKEN = "\0"
_KM = re.compile(any_of("km", "km_markers"))


class UnreadText:
    """A folded text in which each part is blanked once it is read, so that none is read twice."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.taken: list[Span] = []

    def blank(self, span: Span) -> Span:
        start, end = span
        self.text = self.text[:start] + _TAKEN * (end - start) + self.text[end:]
        self.taken.append(span)
        return span

    def take(self, pattern: str | re.Pattern[str]) -> list[re.Match[str]]:
        matches = list(re.finditer(pattern, self.text))
        for match in matches:
            self.blank(match.span())
        return matches

    def word_before(self, position: int) -> str | None:
        words = words_in(self.text[max(position - 30, 0) : position].rsplit(_TAKEN, 1)[-1])
        return words[-1].text if words else None


def in_miles(number: str, surroundings: str) -> float:
    """A `NUMBER`, converted if the words around it say that it is in kilometres."""
    amount = float(re.sub(r",(?=\d{3})", "", number).replace(",", "."))
    return amount / KM_PER_MILE if _KM.search(surroundings) else amount
