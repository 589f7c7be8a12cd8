"""One inbound text and all that was done to answer it."""

from datetime import datetime, timedelta
from typing import Any, Literal, TypeAlias, TypeVar

from pydantic import AwareDatetime, SerializeAsAny, ValidationInfo, field_validator

from trailtext.queries.base import Finding
from trailtext.queries.registry import QUERIES
from trailtext.records.base import Record, Value
from trailtext.records.inbound import Inbound
from trailtext.records.job import Failure
from trailtext.records.place import Position
from trailtext.records.told import Told
from trailtext.types import Json

FindingT = TypeVar("FindingT", bound=Finding)

_LATE = timedelta(minutes=10)

UNRESOLVED = ("ambiguous", "not_found")
"""The statuses of a call whose name led to several places, or to none."""

Concern: TypeAlias = Literal["emergency", "possible_emergency", "not_understood"]
_PUZZLED = frozenset(
    {"cannot_answer", "unclear", "unchecked.position", "unchecked.name", "unchecked.names"}
)
"""The keys of the statements which admit that some of a text was not understood."""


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
    finding: SerializeAsAny[Finding] | None = None
    """A query's whole result, from which statements are written."""
    failure: Failure | None = None
    batch: int = 0
    """Calls that were made together share a number, and later batches have higher ones."""
    image_blob: str | None = None
    """A picture that goes with the result."""
    layer_id: str | None = None
    map_id: str | None = None
    job_id: str | None = None
    seconds: float | None = None

    @field_validator("finding", mode="before")
    @classmethod
    def _of_its_tool(cls, given: Any, info: ValidationInfo) -> Any:
        query = QUERIES.get(info.data.get("name", ""))
        if isinstance(given, dict):
            return query.finding.model_validate(given) if query else None
        return given

    def found(self, kind: type[FindingT]) -> FindingT | None:
        return self.finding if isinstance(self.finding, kind) else None

    @property
    def status(self) -> str | None:
        """A receipt's status or a failure's. None for a finding or a map."""
        if self.finding or self.map_id:
            return None
        return "unavailable" if self.result is None else self.result.get("status")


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
    """The model's reply as it wrote it, with its references in braces."""
    references: list[str] = []
    """The keys of the statements that the model was shown. The first is `s1`."""
    failure: str | None = None
    """Why the model gave no reply."""
    http_status: int | None = None
    """Anthropic's status, if that was why."""


class Verdict(Value):
    """Whether the model's own words, if it wrote any, were sent, and why not."""

    passed: bool
    reasons: list[str] = []


class Traced(Value):
    """What became of one statement, or of the model's own words."""

    kind: str
    key: str
    text: str
    fate: Literal["cited", "added", "dropped"]
    why: str | None = None
    must: bool = False
    """Whether it had to be told."""
    answers: list[str] = []
    """The names by which it can be cited."""
    place: str | None = None
    hazard: Told | None = None


class Reply(Value):
    """The words, complete in themselves, and a map if one goes with them."""

    body: str
    map_id: str | None = None
    author: Literal["model", "template", "fixed"]
    verdict: Verdict | None = None
    statements: list[Traced] = []
    """Those that were sent, in order, then those that were dropped."""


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
    missed: bool = False
    """It never reached the webhook, and was found in the provider's log."""
    urgent: bool = False
    """An emergency or a keyword, which overtakes everything else."""
    inbound: Inbound | None = None
    """What was read from the text."""
    question_turn_id: str | None = None
    """The turn that answers the question in an emergency text, after this one's fixed reply."""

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
    reviewed_at: AwareDatetime | None = None
    """When the operator marked its concern as dealt with."""

    @property
    def concern(self) -> Concern | None:
        """Why the operator should read this text."""
        inbound = self.inbound
        if inbound is None or inbound.keyword or inbound.is_after_sos:
            return None
        if inbound.is_emergency or (self.transcript and self.transcript.emergency):
            return "emergency"
        if inbound.urgency == "possible":
            return "possible_emergency"
        return "not_understood" if self._was_not_understood(inbound) else None

    @property
    def to_review(self) -> Concern | None:
        return None if self.reviewed_at else self.concern

    def _was_not_understood(self, inbound: Inbound) -> bool:
        statements = self.reply.statements if self.reply else []
        said = {statement.key for statement in statements}
        # The planner adds the 911 line as a phrase when it has little else to go on.
        is_lost = any((each.kind, each.key) == ("phrase", "911") for each in statements)
        is_menu = "abilities" in said and not inbound.requests
        return is_lost or is_menu or bool(said & _PUZZLED) or self._found_no_place()

    def _found_no_place(self) -> bool:
        """A model may put a name right after a miss, so only a turn with no layer counts."""
        statuses = {call.status for call in self.calls}
        return "not_found" in statuses and "queued" not in statuses

    @property
    def ended(self) -> bool:
        return self.state in ("answered", "silent")

    def is_late(self, at: datetime) -> bool:
        """Whether a reply that is written at this time must admit a delay."""
        return self.missed or at - self.created_at > _LATE
