"""Two passes over one dataset of log lines."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from trailtext.datasets import ANY_CASE, DatasetId
from trailtext.locales.clock import clock
from trailtext.queries.base import Finding, Query, present
from trailtext.records.base import Value
from trailtext.records.gap import Gap
from trailtext.sources.log import Logs
from trailtext.types import Json


class LogCount(Finding):
    minutes: float | None
    lines: int
    errors: int
    """Lines at the level of error or above."""
    failures: int
    """The same, counting all the lines of one job once."""
    warnings: int
    missing: list[Gap] = []

    def brief(self) -> Json:
        return present(
            last=self.minutes and f"{self.minutes:g} minutes",
            **self.model_dump(exclude={"minutes", "missing"}),
            couldNotCheck=[gap.title["en"] for gap in self.missing],
        )


class Cause(Value):
    message: str
    """The latest of the similar messages."""
    lines: int
    failures: int
    last_at: AwareDatetime


class LogCauses(Finding):
    level: Literal["error", "warning"]
    causes: list[Cause]
    other_causes: int
    other_lines: int
    missing: list[Gap] = []

    def brief(self) -> Json:
        causes = [c.model_dump() | {"lastAt": clock(c.last_at, "UTC")} for c in self.causes]
        return {"causes": causes} | present(
            otherCauses=self.other_causes or None,
            otherLines=self.other_lines or None,
            couldNotCheck=[gap.title["en"] for gap in self.missing],
        )


class CountLogs(Query):
    """Count the errors and warnings in a dataset of logs.

    One failure may log several lines: errors counts lines, and failures counts each job once.
    """

    tool = "count_logs"
    finding = LogCount
    operator_only = True
    waits = True

    dataset_id: DatasetId = Logs.name


class TopLogCauses(Query):
    """List the commonest causes in a dataset of logs, with similar messages grouped."""

    tool = "top_log_causes"
    finding = LogCauses
    operator_only = True
    waits = True

    dataset_id: DatasetId = Logs.name
    level: Annotated[Literal["error", "warning"], ANY_CASE] = "error"
    limit: int = Field(5, ge=1, le=20)
