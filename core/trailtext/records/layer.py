"""Datasets and layers. A layer is a dataset with a style; both share this record."""

from typing import Literal, TypeAlias

from pydantic import (
    AwareDatetime,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
)

from trailtext.records.base import Record, Value
from trailtext.records.gap import Gap
from trailtext.records.place import Place
from trailtext.records.shelter import Shelter
from trailtext.style import Style, Words
from trailtext.types import Json

Status: TypeAlias = Literal[
    "fetching", "queued", "unavailable", "not_covered", "ambiguous", "not_found", "error"
]
Role: TypeAlias = Literal["base", "hazard", "trail", "context", "data"]
"""A base lies under everything, hazards are measured and framed, and data is drawn only
as the result of a join or summary."""


def layer_key(scope: str, layer_id: str) -> str:
    return f"{scope}/{layer_id}"


class Details(Value):
    """Small facts for a layer's receipt. A source from another package may add its own."""

    model_config = ConfigDict(extra="allow")

    inputs: list[str] | None = Field(default=None, alias="from")
    """The datasets that this one was made from. A join's left comes first."""

    # A join
    match_miles: float | None = None
    matched: int | None = None
    unmatched: int | None = None
    unchecked: int | None = None
    right_unmatched: int | None = None
    several_matches: int | None = None
    duplicate_keys: dict[str, int] | None = None
    null_keys: dict[str, int] | None = None

    # A summary
    input_rows: int | None = None
    matching_rows: int | None = None
    beyond_limit: int | None = None
    rows: list[Json] | None = None
    rows_not_shown: int | None = None

    overhead: str | None = None
    """The density of the smoke over the place, or "none"."""
    observed: str | None = None
    """`smoke_at` as a clock time, for the receipt."""
    smoke_at: AwareDatetime | None = None
    """When that smoke was seen."""
    shelter: Shelter | None = None
    """The nearest."""
    peak_per_square_mile: float | None = None
    """A heat map's highest density."""
    minutes: float | None = None
    """The period that a dataset of log lines covers."""

    @model_serializer(mode="wrap")
    def _without_blanks(self, serialize: SerializerFunctionWrapHandler) -> Json:
        return {name: value for name, value in serialize(self).items() if value is not None}


class Layer(Record):
    """`id` is unique only within the scope, so no ID can name another sender's layer."""

    source: str
    """The source's name, which starts the ID: `wildfires`."""
    arguments: Json = {}
    order: int
    """Position in the conversation's calls. Lower draws first."""
    role: Role
    title: Words
    credit: str = ""
    style: Style = []
    task_id: str
    """The job that fills it; also its Celery task ID in Flower."""
    turn_id: str | None = None

    status: Status = "fetching"
    note: str | None = None
    """Why there is no data and what to do next, or a caveat that goes with the data."""
    choices: list[str] = []
    for_sender: list[Words] = []
    """As in `Failure`."""
    place: Place | None = None
    radius_miles: float | None = None
    """The layer holds everything this near the place, and says nothing about what is farther."""
    feature_count: int | None = None
    columns: list[str] = []
    details: Details = Details()
    blob: str | None = None
    """The GeoParquet object's key."""
    digest: str | None = None
    """Hash of that object."""
    checked_at: AwareDatetime | None = None
    """When the oldest snapshot behind it was fetched."""
    observed_at: AwareDatetime | None = None
    """When its newest feature was observed."""
    stale: bool = False
    missing: list[Gap] = []
    """Parts of the source that could not be checked."""
    sample: bool = False

    @property
    def key(self) -> str:
        return layer_key(self.scope, self.id)
