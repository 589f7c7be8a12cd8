"""Turning an operator's files into trails."""

from typing import Annotated

from pydantic import Field, StringConstraints

from trailtext.queries.base import Finding, Query
from trailtext.records.base import Value
from trailtext.records.map import MapRequest
from trailtext.records.trail import UploadedTrail
from trailtext.types import Json

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


class StagedFile(Value):
    filename: str
    blob: str


class Upload(Finding):
    trails: list[UploadedTrail]
    notes: list[str] = []
    """What was left out or assumed."""

    def brief(self) -> Json:
        return {"trails": [trail.name for trail in self.trails]}


class TrailsRead(Upload):
    map: MapRequest | None = None
    """For a preview, a map of the trails whose layers are stored."""


class AddTrail(Query):
    """Read uploaded route files and save the trails in them."""

    tool = "add_trail"
    finding = TrailsRead
    offered = False
    operator_only = True

    file: StagedFile
    markers: StagedFile | None = None
    name: Name | None = None
    aliases: list[Name] = Field([], max_length=10)
    lines: list[Name] = Field([], max_length=100)
    """Which of the file's lines make up the trail."""
    credit: Name | None = None
    mile_column: Name | None = None
    """The heading of the markers' column of miles, where it cannot be told."""
    preview: bool = False
    """Save nothing."""
