"""The service's own logs."""

from typing import ClassVar

from pydantic import Field

from trailtext.locales import words
from trailtext.sources.base import Source
from trailtext.style import Words


class Logs(Source):
    """Store this service's recent log lines, from every process, as the dataset "logs".

    Call it once: count_logs, top_log_causes and summarize_dataset all read that dataset.
    """

    tool = "retrieve_logs"
    name = "logs"
    role = "data"
    title: ClassVar[Words] = words("layer.logs")
    operator_only = True

    minutes: float = Field(60, gt=0, le=525_600)
    """How far back."""
