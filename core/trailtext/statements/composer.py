"""The one composer: puts what must be told first, says nothing twice, and fits the device.

It only ever chooses among a statement's whole wordings, so no sentence is cut.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from trailtext.channels import gsm
from trailtext.statements.statement import Need, Rank, Statement


@dataclass(frozen=True)
class Composed:
    body: str
    sent: list[tuple[Statement, str]]
    """In the message's order, each with the wording that it got."""
    left_out: list[Statement]
    """Those that were to be told and had no room."""

    @property
    def is_whole(self) -> bool:
        """Whether everything that must be told is there."""
        return all(statement.need != Need.MUST for statement in self.left_out)


def compose(
    report: Sequence[Statement],
    limit: int,
    *,
    satellite: bool,
    before: Sequence[Statement] = (),
    after: Sequence[Statement] = (),
    in_full: bool = True,
) -> Composed:
    """At most `limit` characters of GSM-7.

    `before` and `after` were cited, in that order, on either side of the report. Without
    `in_full`, the report gives only what must be told.
    """
    sure = (*before, *after, *(statement for statement in report if statement.need == Need.MUST))
    replaced = {key for statement in sure for key in statement.replaces}
    report, before, after = (
        [s for s in part if s.key not in replaced] for part in (report, before, after)
    )
    by_rank = sorted(_once(report), key=lambda statement: statement.rank)
    must = [statement for statement in by_rank if statement.need == Need.MUST]
    cited = _once([*before, *after])
    rest = [s for s in by_rank if in_full and s.need in (Need.WANTED, Need.SPARE)]
    # Counts, ages and cautions that must be told close the message, where a reader expects them.
    opening = [statement for statement in must if statement.rank < Rank.TALLY]
    closing = [statement for statement in must if statement.rank >= Rank.TALLY]
    middle = [s for s in rest if s.rank < Rank.TALLY]
    ending = [*closing, *(s for s in rest if s.rank >= Rank.TALLY)]
    ending.sort(key=lambda statement: (statement.key == "911", statement.rank))
    known = {statement.key: statement for statement in (*cited, *must)}
    fixed = {statement.key for statement in must}
    before, after = ([s for s in part if s.key not in fixed] for part in (before, after))
    middle = [s for s in middle if s.key not in {each.key for each in after}]
    order = [known.get(s.key, s) for s in _once([*opening, *before, *middle, *after, *ending])]
    page = _Page(order, limit, satellite)

    asked = [statement for statement in cited if statement.key not in fixed]
    wanted = [s for s in rest if s.need == Need.WANTED and s.key not in known]
    page.place_all(must)
    for statement in (*(s for s in must if s.rank <= Rank.ORDER), *asked[:2], *must):
        page.place(statement)
    for statement in (*asked[2:], *wanted):
        page.place(statement)
    page.lengthen([*must, *asked, *wanted])
    spare = [s for s in rest if s.need == Need.SPARE and s.key not in known]
    page.fill(spare)
    return page.composed()


def _once(statements: Sequence[Statement]) -> list[Statement]:
    """Of those that share a key, the most needed, in the place of the first."""
    kept: dict[str, Statement] = {}
    for statement in statements:
        first = kept.setdefault(statement.key, statement)
        if (statement.need, statement.rank) < (first.need, first.rank):
            kept[statement.key] = statement
    return list(kept.values())


class _Page:
    """The message so far: for each statement on it, an index into its wordings."""

    def __init__(self, order: Sequence[Statement], limit: int, satellite: bool) -> None:
        self._order = order
        self._limit = limit
        self._satellite = satellite
        self._chosen: dict[str, int] = {}
        self._plain: dict[str, str] = {}

    def place_all(self, statements: Sequence[Statement]) -> None:
        """Each at its very shortest. If even that is too long, comfort goes first."""
        self._chosen = {s.key: len(s.forms) + len(s.squeezed) - 1 for s in statements}
        for statement in sorted(statements, key=_expendable, reverse=True):
            if self._fits():
                return
            del self._chosen[statement.key]

    def place(self, statement: Statement) -> None:
        """In its shortest ordinary form, or else the longest squeezed one that fits."""
        shortest = len(statement.forms) - 1
        worst = self._chosen.get(statement.key, shortest + len(statement.squeezed) + 1)
        if statement.need != Need.MUST or statement.key in self._chosen:
            any(self._try(statement, index) for index in range(shortest, worst))

    def lengthen(self, statements: Sequence[Statement]) -> None:
        """A step each in turn, so that the first does not take all the room."""
        growing = [statement for statement in statements if statement.key in self._chosen]
        while growing:
            growing = [
                s for s in growing if self._chosen[s.key] and self._try(s, self._chosen[s.key] - 1)
            ]

    def fill(self, statements: Sequence[Statement]) -> None:
        # Telling a lesser hazard only because its name is shorter would hide a greater one.
        skipped: set[str] = set()
        for statement in statements:
            kind = statement.hazard.kind if statement.hazard else None
            fits = kind not in skipped and any(
                self._try(statement, index) for index in range(len(statement.forms))
            )
            if kind and not fits:
                skipped.add(kind)

    def composed(self) -> Composed:
        sent = self._sent()
        left_out = [statement for statement in self._order if statement.key not in self._chosen]
        return Composed(_body(sent), sent, left_out)

    def _try(self, statement: Statement, index: int) -> bool:
        before = dict(self._chosen)
        self._chosen[statement.key] = index
        if not (fits := self._fits()):
            self._chosen = before
        return fits

    def _fits(self) -> bool:
        return gsm.length(_body(self._sent())) <= self._limit

    def _sent(self) -> list[tuple[Statement, str]]:
        shown = [statement for statement in self._order if statement.key in self._chosen]
        sent = []
        for s in shown:
            if wordings := s.recount(shown) if s.recount else (*s.forms, *s.squeezed):
                wording = wordings[min(self._chosen[s.key], len(wordings) - 1)]
                if wording not in self._plain:
                    self._plain[wording] = gsm.plain(wording, satellite=self._satellite)
                sent.append((s, self._plain[wording]))
        return sent


def _body(sent: Sequence[tuple[Statement, str]]) -> str:
    """Statements that are squeezed into the same words share them."""
    return " ".join(dict.fromkeys(wording for _, wording in sent))


def _expendable(statement: Statement) -> tuple[bool, bool, bool, Rank]:
    is_warning = statement.kind == "gap" or statement.rank == Rank.SAMPLE or statement.key == "911"
    return statement.kind == "none", statement.kind == "count", not is_warning, statement.rank
