"""A source from another package. It holds no frames, so the API can load it too."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Protocol

from pydantic import AwareDatetime, BaseModel, ConfigDict

from trailtext.records.layer import Role
from trailtext.sources.added.base import AddedSource
from trailtext.types import Json


class Web(Protocol):
    """Requests with Trailtext's deadlines and circuit breakers. A failure raises `Unavailable`."""

    def json(self, url: str, headers: Mapping[str, str] | None = None) -> Any: ...

    def text(self, url: str, headers: Mapping[str, str] | None = None) -> str: ...

    def features(self, url: str, headers: Mapping[str, str] | None = None) -> list[Json]:
        """Of a GeoJSON collection, or of every page of an ArcGIS layer."""

    def secret(self, variable: str) -> str:
        """The value of a setting whose name starts with `TRAILTEXT_SOURCE_`."""


class Row(BaseModel):
    """One thing that a source lists."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    geometry: Json | None
    """GeoJSON, in longitude and latitude."""
    id: str | None = None
    """The same from one refresh to the next. Without one, a row is known by its position."""
    name: str | None = None
    status: str | None = None
    severity: float | None = None
    """Of two that are equally near, the higher is told first. A change is news to a watch."""
    issuer: str | None = None
    observed_at: AwareDatetime | None = None
    ends_at: AwareDatetime | None = None
    """It is not told after this."""
    ended: bool = False
    """The service says that it is over. A row that only vanishes is kept for a while."""


class PluginSource(AddedSource):
    """Its tool is `retrieve_NAME_layer`. The subclass's docstring is what the model reads."""

    role: ClassVar[Role] = "hazard"

    @classmethod
    @abstractmethod
    def fetch(cls, web: Web) -> Iterable[Any]:
        """Every record of the service. Raise `Unavailable` rather than return some of them."""

    @classmethod
    @abstractmethod
    def row(cls, record: Any) -> Row:
        """One record in Trailtext's terms. An exception here costs only that record's details."""
