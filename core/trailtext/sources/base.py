"""What a source is: a pydantic model whose fields are a `retrieve_*` tool's arguments."""

from typing import Any, ClassVar

from pydantic import Field

from trailtext.arguments import Arguments, Location
from trailtext.hazards import HazardKind
from trailtext.records.layer import Layer, Role
from trailtext.style import Style, Words


class Source(Arguments):
    """The subclass's docstring is what the model reads."""

    name: ClassVar[str]
    """Starts each layer's ID, and names the function that a worker runs."""
    role: ClassVar[Role]
    title: ClassVar[Words]
    credit: ClassVar[str] = ""
    style: ClassVar[Style] = []
    hazard: ClassVar[HazardKind | None] = None
    """The kind of hazard that an added source lists. Without it, the kind has the defaults."""

    @classmethod
    def is_hazard(cls) -> bool:
        """Whether it can be asked for the hazards around any place."""
        return False

    @classmethod
    def blank_layer(cls, order: int, task_id: str, **fields: Any) -> Layer:
        """The record that a job will fill. `fields` are further fields of `Layer`."""
        return Layer(
            id=f"{cls.name}-{order}",
            source=cls.name,
            order=order,
            role=cls.role,
            title=cls.title,
            credit=cls.credit,
            style=cls.style,
            task_id=task_id,
            **fields,
        )


class AreaSource(Source):
    """A source of whatever lies near a place."""

    location: Location
    radius_miles: float = Field(30, gt=0, le=500)

    @classmethod
    def is_hazard(cls) -> bool:
        required = {name for name, field in cls.model_fields.items() if field.is_required()}
        return cls.role == "hazard" and required <= {"location", "radius_miles"}
