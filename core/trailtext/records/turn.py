"""One inbound text and all that was done to answer it."""

from typing import Literal

from pydantic import AwareDatetime

from trailtext.records.base import Record, Value
from trailtext.records.place import Position
from trailtext.types import Json


class Attachment(Value):
    url: str
    content_type: str


class Call(Value):
    """A tool call, and its result once it has one."""

    id: str
    name: str
    arguments: Json = {}
    by: Literal["model", "planner", "code", "client"] = "client"
    result: Json | None = None
    """Exactly what the model sees."""
    is_error: bool = False
    finding: Json | None = None
    """The typed result behind it, which templates and the reply check read."""
    image_blob: str | None = None
    """A picture that goes with the result."""
    layer_id: str | None = None
    map_id: str | None = None
    job_id: str | None = None
    seconds: float | None = None


class Usage(Value):
    calls: int = 0
    input_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    usd: float = 0


class Transcript(Value):
    """A model run. Thinking blocks are bound to all before them, so it is only appended to."""

    model: str
    prefix: str = ""
    """A hash of the system prompt and tools. The run cannot resume under others."""
    messages: list[Json]
    ended: bool = False
    emergency: bool = False
    """The model found an emergency that the keywords missed."""
    draft: str | None = None
    """The model's reply, before it is checked."""
    failure: str | None = None
    """Why the model gave no reply."""
    http_status: int | None = None
    """Anthropic's status, if that was why."""


class Verdict(Value):
    """What the reply check made of the model's draft."""

    passed: bool
    reasons: list[str] = []


class Reply(Value):
    """The words, complete in themselves, and a map if one goes with them."""

    body: str
    map_id: str | None = None
    author: Literal["model", "template", "fixed"]
    verdict: Verdict | None = None


class Turn(Record):
    text: str
    address: str
    """Who sent it."""
    via: str | None = None
    """The number that they texted. None through the admin API, whose replies are not sent."""
    pin: Position | None = None
    attachments: list[Attachment] = []
    operator: bool = False
    provider_answered: bool = False
    """Twilio has already confirmed this keyword itself."""
    urgent: bool = False
    """An emergency or a keyword, which overtakes everything else."""

    state: Literal["queued", "running", "answered", "silent"] = "queued"
    note: str | None = None
    """Why it got no answer, or a lesser one."""
    owner: str | None = None
    """The claim of the process that is answering it. Only that one may save."""
    attempts: int = 0
    started_at: AwareDatetime | None = None
    finished_at: AwareDatetime | None = None
    transcript: Transcript | None = None
    calls: list[Call] = []
    usage: Usage = Usage()
    reply: Reply | None = None

    @property
    def ended(self) -> bool:
        return self.state in ("answered", "silent")
