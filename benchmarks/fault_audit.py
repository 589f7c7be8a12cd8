"""Judges a fault run from the outside: by what was texted, and by what reached Twilio."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

FIRE = "Alder"
"""Every text asks about a place beside this fire."""
RESUME_TARGET_S = 10


@dataclass(frozen=True)
class Text:
    """Each of a sender's texts goes to another of the service's numbers.

    A reply comes from the number that was texted, which tells whose it is whatever its words.
    """

    sender: str
    to: str
    wants_map: bool


@dataclass(frozen=True)
class Recovery:
    blows: str
    down_s: float
    resume_s: float
    """Infinite if a process or the work never came back."""


@dataclass(frozen=True)
class Audit:
    texts: int
    refused: int
    lost: int
    twice: int
    out_of_order: int
    misleading: int
    unchecked: int
    without_map: int
    recoveries: Sequence[Recovery]

    @property
    def slowest_resume_s(self) -> float:
        return max((recovery.resume_s for recovery in self.recoveries), default=0)

    @property
    def breaches(self) -> list[str]:
        return [name for name, value, most in self._rows() if most is not None and value > most]

    def table(self) -> str:
        lines = ["| Measure | Result | Target |", "|---|--:|--:|"]
        for name, value, most in self._rows():
            lines.append(f"| {name} | {round(value, 1):,} | {'' if most is None else most} |")
        return "\n".join(lines)

    def _rows(self) -> list[tuple[str, float, float | None]]:
        resumes = sorted(recovery.resume_s for recovery in self.recoveries) or [0]
        return [
            ("Texts accepted", self.texts, None),
            ("Rounds of faults", len(self.recoveries), None),
            ("Never accepted", self.refused, 0),
            ("Lost", self.lost, 0),
            ("Answered twice", self.twice, 0),
            ("Out of order", self.out_of_order, 0),
            ("Silent on the fire, with no warning", self.misleading, 0),
            ("Answered that it could not check", self.unchecked, None),
            ("Answered without the map", self.without_map, None),
            ("Seconds to resume, median", resumes[len(resumes) // 2], None),
            ("Seconds to resume, slowest", self.slowest_resume_s, RESUME_TARGET_S),
        ]


def audit(
    accepted: Sequence[Text], sent: Sequence, recoveries: Sequence[Recovery], refused: int = 0
) -> Audit:
    """`accepted` is in the order of acceptance, and `sent` is Twilio's messages in theirs."""
    places = {(text.sender, text.to): place for place, text in enumerate(accepted)}
    copies: Counter[tuple[int, bool]] = Counter()
    words: dict[int, str] = {}
    latest: dict[str, tuple[int, bool]] = {}
    overtaken = 0
    for message in sent:
        if (place := places.get((message.to, message.sender))) is None:
            continue
        # A map belongs after its own words, and before the next answer's.
        part = place, bool(message.media_urls)
        copies[part] += 1
        overtaken += part < latest.get(message.to, part)
        latest[message.to] = max(part, latest.get(message.to, part))
        if not message.media_urls:
            words[place] = message.body
    fireless = [body for body in words.values() if FIRE not in body]
    warned = sum("not an all-clear" in body.lower() for body in fireless)
    return Audit(
        texts=len(accepted),
        refused=refused,
        lost=len(accepted) - len(words),
        twice=len({place for (place, _), count in copies.items() if count > 1}),
        out_of_order=overtaken,
        misleading=len(fireless) - warned,
        unchecked=warned,
        without_map=sum(accepted[place].wants_map and not copies[place, True] for place in words),
        recoveries=recoveries,
    )
