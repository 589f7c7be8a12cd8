"""What a query is: a pydantic model whose fields are a tool's arguments, and its typed finding."""

from abc import ABC, abstractmethod
from typing import ClassVar

from trailtext.arguments import Arguments
from trailtext.records.base import Value
from trailtext.types import Json


class Finding(Value, ABC):
    """A query's whole result. Templates and the reply check read it; the model reads its brief."""

    @abstractmethod
    def brief(self) -> Json:
        """What the model sees: under 2 kB, no geometry, local clock times."""


class Query(Arguments):
    """The subclass's docstring is what the model reads."""

    finding: ClassVar[type[Finding]]
    offered: ClassVar[bool] = True
    """False for a query that only code calls."""
    self_contained: ClassVar[bool] = False
    """True if its job needs only its arguments, and neither hints nor the layers in view."""


def present(**fields: object) -> Json:
    """The fields that say something. Zero does; None, False and empty lists do not."""
    return {k: v for k, v in fields.items() if v is not None and v is not False and v != []}
