"""One piece of work for a worker. Celery carries only its ID."""

from typing import Literal, Self, TypeAlias

from pydantic import AwareDatetime

from trailtext.errors import Ambiguous, BadInput, NotCovered, NotFound, TrailtextError
from trailtext.records.base import Record, Value
from trailtext.records.place import Hints
from trailtext.types import Json

Queue: TypeAlias = Literal["fetch", "render", "send", "refresh"]
JobState: TypeAlias = Literal["queued", "running", "waiting", "done", "failed"]
FailureStatus: TypeAlias = Literal["unavailable", "not_covered", "ambiguous", "not_found", "error"]


class Failure(Value):
    """Why there is no result, in the terms that a tool reports."""

    status: FailureStatus
    note: str
    choices: list[str] = []

    @classmethod
    def of(cls, error: TrailtextError) -> Self:
        match error:
            case Ambiguous():
                return cls(status="ambiguous", note=str(error), choices=error.choices)
            case NotFound():
                return cls(status="not_found", note=str(error))
            case NotCovered():
                return cls(status="not_covered", note=str(error))
            case BadInput():
                return cls(status="error", note=str(error))
        return cls(status="unavailable", note=str(error))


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
