"""Admin routes for the operator's own closures."""

import asyncio
import re
import uuid
from datetime import UTC, date, datetime, time
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

import orjson
from fastapi import APIRouter
from pydantic import AwareDatetime, ConfigDict, Field, field_validator, model_validator

from trailtext.errors import BadInput, TooLarge, Unavailable
from trailtext.queries.closure_shape import ClosureShape, ShapeClosure
from trailtext.records.base import SYSTEM_SCOPE, Value, now
from trailtext.records.closure import Closure
from trailtext.stores.table import Page
from trailtext.types import Json
from trailtext_api.errors import raised
from trailtext_api.routes.lists import Paging
from trailtext_api.services import Using

router = APIRouter(prefix="/closures", tags=["closures"])

MAX_SHAPE_BYTES = 1_000_000
_LAST_YEAR = 2100

_Mile = Annotated[float, Field(ge=0, le=100_000)]


class NewClosure(Value):
    """Give `trail` with both miles, or else `shape`."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=80)
    issuer: str | None = Field(None, min_length=1, max_length=40)
    """Who ordered it, as replies should name them."""
    ends_at: AwareDatetime | date = Field(union_mode="left_to_right")
    """A time with an offset, or the last day on which it is closed."""
    trail: str | None = Field(None, min_length=1, max_length=200)
    from_mile: _Mile | None = None
    to_mile: _Mile | None = None
    shape: Json | None = None
    """A GeoJSON geometry, feature or feature collection."""

    @field_validator("ends_at", mode="before")
    @classmethod
    def _written_out(cls, given: Any) -> Any:
        has_offset = isinstance(given, str) and re.search(r"(Z|[+-]\d\d:?\d\d)$", given[10:])
        if not (has_offset or re.fullmatch(r"\d{4}-\d\d-\d\d", str(given))):
            raise ValueError("must be a date, such as 2031-09-30, or a time with an offset")
        return given

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        by_miles = [self.trail, self.from_mile, self.to_mile]
        if by_miles.count(None) != (0 if self.shape is None else 3):
            raise ValueError("give either trail, fromMile and toMile, or shape")
        if self.shape is None and self.from_mile == self.to_mile:
            raise ValueError("fromMile and toMile must differ")
        if self.ends_at.year > _LAST_YEAR:
            raise ValueError(f"endsAt must be in {_LAST_YEAR} or before")
        return self


@router.post("", status_code=201)
async def create_closure(given: NewClosure, services: Using) -> Closure:
    """Enter a closure. It shows in answers and on maps from now until it ends."""
    try:
        if len(orjson.dumps(given.shape)) > MAX_SHAPE_BYTES:
            raise TooLarge(f"shape: is larger than {MAX_SHAPE_BYTES:,} bytes. Simplify it.")
    except TypeError:
        raise BadInput("shape: must be GeoJSON.") from None
    closure_id = str(uuid.uuid4())
    where = given.model_dump(include=set(ShapeClosure.model_fields), exclude_none=True)
    wait_s = services.settings.tool_wait_s
    job = await services.toolbox.ask(SYSTEM_SCOPE, ShapeClosure(**where), closure_id, wait_s)
    if job is None:
        raise Unavailable("No worker answered in time. Nothing was entered.")
    if job.failure:
        raise raised(job.failure)
    found = ClosureShape.model_validate(job.result)
    ends_at = given.ends_at
    if not isinstance(ends_at, datetime):
        ends_at = datetime.combine(ends_at, time(23, 59), ZoneInfo(found.timezone))
    if ends_at <= now():
        raise BadInput("endsAt: has already passed.")
    closure = Closure(
        id=closure_id,
        name=given.name,
        issuer=given.issuer,
        ends_at=ends_at.astimezone(UTC),
        stretch=found.stretch,
        shape=found.shape,
    )
    await asyncio.to_thread(services.runtime.tables.closures.put, closure)
    return closure


@router.get("")
def closures(services: Using, page: Paging) -> Page[Closure]:
    """The one that ends last comes first. Those that have ended stay until retention ends."""
    return services.runtime.tables.closures.page(page.limit, page.cursor)


@router.delete("/{closure_id}", status_code=204)
def delete_closure(closure_id: str, services: Using) -> None:
    table = services.runtime.tables.closures
    table.delete(table.require(closure_id).key)
