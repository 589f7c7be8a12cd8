"""Conversation cases, and how an answer to one is scored."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from trailtext.arguments import explain
from trailtext.decoding import decode
from trailtext.errors import BadInput
from trailtext.reading.inbound import read_text
from trailtext.records.turn import Reply, Turn
from trailtext.types import Device

_MADE_UP_SUFFIX = " inreachlink.com/TEST"


class Expectation(BaseModel):
    """Of the reply to the last text."""

    place: str | None = None
    """Part of the name of the place that it must be about."""
    says: list[str] = []
    """Words that it must hold, such as a fire's name."""
    answers: list[str] = []
    """References or phrasebook names that it must send, or kinds of statement."""
    tools: list[str] = []
    """The least that must be called, by the model or by code."""
    map: bool = False
    model_calls: int = Field(1, ge=0)
    """The most that it should take."""
    behaviour: str = ""
    """For whoever reads the reply. It is not scored."""


class Case(BaseModel):
    id: str
    device: Device = "phone"
    texts: list[str] = Field(min_length=1)
    expect: Expectation = Expectation()

    def as_sent(self) -> Iterator[str]:
        """A messenger is known by what it appends."""
        for text in self.texts:
            is_plain = self.device == "satellite" and read_text(text).device is None
            yield text + _MADE_UP_SUFFIX * is_plain


class Score(BaseModel):
    """A mark is None where it does not apply."""

    place: bool | None
    facts: bool
    answered: bool
    map: bool
    calls: bool | None


def load(path: Path | None = None) -> list[Case]:
    """One case to a line. The bundled ones were written and labelled by a model."""
    source = path or files("trailtext_cli.evaluation").joinpath("cases.jsonl")
    try:
        lines = decode(source.read_bytes()).splitlines()
    except OSError as error:
        raise BadInput(f"Cannot read {source} ({type(error).__name__}).") from None
    cases = []
    for number, line in enumerate(lines, start=1):
        try:
            cases += [Case.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise BadInput(f"{source}, line {number}: {explain(error)}") from None
    if not cases:
        raise BadInput(f"{source} holds no cases.")
    return cases


def score(case: Case, turn: Turn) -> Score:
    expect, reply = case.expect, turn.reply or Reply(body="", author="fixed")
    sent = [each for each in reply.statements if each.fate != "dropped"]
    places = [each.place.casefold() for each in sent if each.place]
    names = {name for each in sent for name in (each.key, each.kind, *each.answers)}
    is_whole = not any(each.must and each.fate == "dropped" for each in reply.statements)
    # When a model fails the planner answers, which is no credit to the model.
    is_own_answer = turn.transcript is None or turn.transcript.failure is None
    called = {call.name for call in turn.calls}
    return Score(
        place=any(expect.place.casefold() in name for name in places) if expect.place else None,
        facts=is_whole and all(words in reply.body for words in expect.says),
        answered=is_own_answer and names >= set(expect.answers) and called >= set(expect.tools),
        map=bool(reply.map_id) == expect.map,
        calls=turn.usage.calls <= expect.model_calls if turn.transcript else None,
    )
