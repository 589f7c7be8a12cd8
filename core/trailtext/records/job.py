"""One piece of work for a worker. Celery carries only its ID."""

from typing import Literal, Self, TypeAlias, TypeVar

from pydantic import AwareDatetime, ConfigDict, Field

from trailtext.errors import Ambiguous, BadInput, NotCovered, NotFound, TrailtextError
from trailtext.records.base import Record, Value
from trailtext.records.map import MapRequest, new_token
from trailtext.records.place import Hints
from trailtext.records.told import Told
from trailtext.style import Words
from trailtext.types import Json

Queue: TypeAlias = Literal["fetch", "render", "send", "refresh"]
JobState: TypeAlias = Literal["queued", "running", "waiting", "done", "failed"]
FailureStatus: TypeAlias = Literal["unavailable", "not_covered", "ambiguous", "not_found", "error"]

_STATUSES: list[tuple[type[TrailtextError], FailureStatus]] = [
    (Ambiguous, "ambiguous"),
    (NotFound, "not_found"),
    (NotCovered, "not_covered"),
    (BadInput, "error"),
]


class Failure(Value):
    """Why there is no result, in the terms that a tool reports."""

    status: FailureStatus
    note: str
    choices: list[str] = []
    for_sender: list[Words] = []
    """What a sender is told of it, from long to short. Without this, its status is worded."""
    field: str | None = None
    """The field of the request that was at fault."""

    @classmethod
    def of(cls, error: TrailtextError) -> Self:
        status = next((s for kind, s in _STATUSES if isinstance(error, kind)), "unavailable")
        choices = error.choices if isinstance(error, Ambiguous) else []
        return cls(
            status=status,
            note=str(error),
            choices=choices,
            for_sender=list(error.for_sender),
            field=error.field if isinstance(error, BadInput) else None,
        )


class ToolJob(Value):
    """The payload of a `retrieve` or `query` job."""

    tool: str
    arguments: Json
    hints: Hints = Hints()
    layer_id: str | None = None
    """The layer that the job fills, if it is a source."""
    layer_ids: list[str] = []
    """The layers in view: the stack, with those that the last map carries over."""


class RenderJob(Value):
    """The payload of a `render` job."""

    map_id: str = Field(default_factory=new_token)
    request: MapRequest


class AlertMapJob(Value):
    """The payload of an `illustrate` job, which sends a map after a watch's alert."""

    message_id: str
    watch_id: str
    told: list[Told] = []
    map_id: str = Field(default_factory=new_token)


class SendJob(Value):
    """The payload of a `send` job: one person's messages, in order."""

    message_ids: list[str]


class RefreshJob(Value):
    """The payload of a `refresh` job."""

    feed: str


class NoticeJob(Value):
    """The payload of an `announce` job."""

    notice: str


class NoPayload(Value):
    """The payload of a job that needs nothing but its kind, such as a watch sweep."""

    model_config = ConfigDict(extra="forbid")


Payload: TypeAlias = (
    ToolJob | RenderJob | AlertMapJob | SendJob | RefreshJob | NoticeJob | NoPayload
)
P = TypeVar("P", bound=Payload)


class Job(Record):
    """`id` is also the Celery task ID."""

    kind: str
    queue: Queue
    payload: Payload = Field(NoPayload(), union_mode="left_to_right")
    turn_id: str | None = None
    state: JobState = "queued"
    attempts: int = 0
    sent_at: AwareDatetime
    started_at: AwareDatetime | None = None
    finished_at: AwareDatetime | None = None
    waiting_for: str | None = None
    wait_until: AwareDatetime | None = None
    result: Json | None = None
    failure: Failure | None = None

    @property
    def ended(self) -> bool:
        return self.state in ("done", "failed")

    @property
    def tool(self) -> str | None:
        return self.payload.tool if isinstance(self.payload, ToolJob) else None

    def payload_as(self, expected: type[P]) -> P:
        """The payload, for code that knows which kind of job it has."""
        if not isinstance(self.payload, expected):
            raise TypeError(f"This {self.kind} job does not carry a {expected.__name__}.")
        return self.payload
