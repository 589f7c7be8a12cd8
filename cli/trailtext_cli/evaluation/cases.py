"""Conversation cases, and how an answer to one is scored."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from trailtext.arguments import explain
from trailtext.channels import gsm
from trailtext.errors import BadInput
from trailtext.reading.inbound import read_text
from trailtext.records.turn import Turn
from trailtext.types import Device

_LIMITS = {"phone": gsm.PHONE_LIMIT, "satellite": gsm.SATELLITE_LIMIT}
_MADE_UP_SUFFIX = " inreachlink.com/TEST"


class Expectation(BaseModel):
    tools: list[str] = []
    """The least that must be called for the last text."""
    map: bool = False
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
    tools: bool
    map: bool
    length: bool
    check: bool | None
    """None if the model wrote no draft."""


def load(path: Path | None = None) -> list[Case]:
    """One case to a line. The bundled ones were written and labelled by a model."""
    source = path or files("trailtext_cli.evaluation").joinpath("cases.jsonl")
    try:
        lines = source.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise BadInput(f"Cannot read {source} as UTF-8 text ({type(error).__name__}).") from None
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
    """If the model ran, it is scored on its own calls: code and the planner do not help it."""
    author = "model" if turn.transcript else "planner"
    called = {call.name for call in turn.calls if call.by == author}
    reply, draft = turn.reply, turn.transcript and turn.transcript.draft
    words = gsm.plain(draft or (reply.body if reply else ""), satellite=case.device == "satellite")
    return Score(
        tools=called >= set(case.expect.tools),
        map=bool(reply and reply.map_id) == case.expect.map,
        length=gsm.length(words) <= _LIMITS[case.device],
        check=reply.verdict.passed if reply and reply.verdict else None,
    )
