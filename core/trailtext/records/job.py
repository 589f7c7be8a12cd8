"""One piece of work for a worker. Celery carries only its ID."""

from typing import Literal, Self, TypeAlias

from pydantic import AwareDatetime

from trailtext.errors import Ambiguous, BadInput, NotCovered, NotFound, TrailtextError
from trailtext.records.base import Record, Value
from trailtext.records.place import Hints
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

    @classmethod
    def of(cls, error: TrailtextError) -> Self:
        status = next((s for kind, s in _STATUSES if isinstance(error, kind)), "unavailable")
        choices = error.choices if isinstance(error, Ambiguous) else []
        return cls(
            status=status, note=str(error), choices=choices, for_sender=list(error.for_sender)
        )


class Assignment(Value):
    """The payload of a job that runs a tool."""

    tool: str
    arguments: Json
    hints: Hints = Hints()
    layer_id: str | None = None
    """The layer that the job fills, if it is a source."""
    layer_ids: list[str] = []
    """The layers in view: the stack, with those that the last map carries over."""


class Job(Record):
    """`id` is also the Celery task ID."""

    kind: str
    queue: Queue
    payload: Json = {}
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
