"""What a source is: a pydantic model whose fields are a `retrieve_*` tool's arguments."""

from typing import ClassVar

from pydantic import Field

from trailtext.arguments import Arguments, Location
from trailtext.records.layer import Role
from trailtext.style import Style, Words


class Source(Arguments):
    """The subclass's docstring is what the model reads."""

    name: ClassVar[str]
    """Starts each layer's ID, and names the function that a worker runs."""
    role: ClassVar[Role]
    title: ClassVar[Words]
    credit: ClassVar[str] = ""
    style: ClassVar[Style] = []


class AreaSource(Source):
    """A source of whatever lies near a place."""

    location: Location
    radius_miles: float = Field(30, gt=0, le=500)
    """How far around the location to look."""
