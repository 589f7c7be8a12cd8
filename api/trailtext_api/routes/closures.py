"""Admin routes for the operator's own closures."""

import asyncio
import re
import uuid
from datetime import UTC, date, datetime, time
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import orjson
from fastapi import APIRouter
from pydantic import AwareDatetime, ConfigDict, Field, field_validator

from trailtext.errors import BadInput, NotFound, TooLarge
from trailtext.queries.closure_shape import ClosureShape, ShapeClosure
from trailtext.records.base import Value, now
from trailtext.records.closure import Closure
from trailtext.stores.table import Page, Table
from trailtext.types import Json
from trailtext_api.routes.lists import Paging
from trailtext_api.routes.workers import ask, draw
from trailtext_api.services import Services, Using

router = APIRouter(prefix="/closures", tags=["closures"])

MAX_SHAPE_BYTES = 1_000_000
_LAST_YEAR = 2100
_LONG_MILES = 100
"""Few closures are longer, and a mile with a digit left out often makes one that is."""

_Mile = Annotated[float, Field(ge=0, le=100_000)]


class NewClosure(Value):
    """Give `trail` with both miles, or else `shape`."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=80)
    issuer: str | None = Field(None, min_length=1, max_length=40)
    """Who ordered it, as replies should name them."""
    ends_at: AwareDatetime | date | None = Field(union_mode="left_to_right")
    """A time with an offset, or the last day on which it is closed. Null for no set end."""
    trail: str | None = Field(None, min_length=1, max_length=200)
    from_mile: _Mile | None = None
    to_mile: _Mile | None = None
    shape: Json | None = None
    """A GeoJSON geometry, feature or feature collection."""

    @field_validator("ends_at", mode="before")
    @classmethod
    def _written_out(cls, given: Any) -> Any:
        if given is None:
            return None
        try:
            if not (isinstance(given, str) and re.match(r"\d{4}-\d\d-\d\d", given)):
                raise ValueError
            ends = datetime.fromisoformat(given)
        except ValueError:
            ends = None
        if ends is None or (len(given) > 10 and ends.tzinfo is None):
            raise ValueError("Give a date, such as 2031-09-30, or a time with an offset.")
        if ends.year > _LAST_YEAR:
            raise ValueError(f"The year must be {_LAST_YEAR} or before.")
        return given


class ClosurePreview(Value):
    closure: Closure
    """As it would be saved."""
    map_url: str | None
    """None if the map could not be drawn."""
    watchers: int
    """How many people would be texted about it."""
    warnings: list[str]
    """Reasons to think that it is a mistake."""


@router.post("/preview")
async def preview_closure(
    given: NewClosure, services: Using, editing: str | None = None
) -> ClosurePreview:
    """Show a closure, or an edit of the one whose ID is `editing`. Nothing is saved."""
    closure, found = await _closure(services, given, editing, is_preview=True)
    others = await asyncio.to_thread(list, services.runtime.tables.closures.scan())
    old = next((other for other in others if other.id == editing), None)
    is_news = old is None or old.moves != closure.moves or _has_ended(old)
    return ClosurePreview(
        closure=closure,
        map_url=await draw(services, found.map),
        watchers=found.watchers if is_news else 0,
        warnings=_warnings(given, closure, others),
    )


@router.post("", status_code=201)
async def create_closure(given: NewClosure, services: Using) -> Closure:
    """Enter a closure. It shows in answers and on maps from now until it ends."""
    closure, _ = await _closure(services, given)
    await asyncio.to_thread(services.runtime.tables.closures.put, closure)
    return closure


@router.put("/{closure_id}")
async def edit_closure(closure_id: str, given: NewClosure, services: Using) -> Closure:
    """Replace a closure. Watchers are texted again only if its ground has changed."""
    closure, _ = await _closure(services, given, closure_id)

    def replace() -> None:
        table = services.runtime.tables.closures
        earlier = _keys(table, closure_id)
        # The new one comes first, so that the trail is never open in between.
        table.put(closure)
        table.delete(*(key for key in earlier if key != closure.key))

    await asyncio.to_thread(replace)
    return closure


@router.get("")
def closures(services: Using, page: Paging) -> Page[Closure]:
    """The one that ends last comes first. Those that have ended stay until retention ends."""
    return services.runtime.tables.closures.page(page.limit, page.cursor)


@router.delete("/{closure_id}", status_code=204)
def delete_closure(closure_id: str, services: Using) -> None:
    table = services.runtime.tables.closures
    table.delete(*_keys(table, closure_id))


async def _closure(
    services: Services, given: NewClosure, editing: str | None = None, *, is_preview: bool = False
) -> tuple[Closure, ClosureShape]:
    """The record to save, and what a worker found of its ground."""
    _check_ground(given)
    table, old = services.runtime.tables.closures, None
    if editing:
        old = await asyncio.to_thread(lambda: table.require(_keys(table, editing)[-1]))
    where = given.model_dump(include=set(ShapeClosure.model_fields), exclude_none=True)
    query = ShapeClosure(**where, preview_as=given.name if is_preview else None)
    late = "No worker answered in time. Nothing was saved."
    found = await ask(services, query, ClosureShape, if_late=late)
    if given.ends_at is None or isinstance(given.ends_at, datetime):
        ends_at = given.ends_at
    else:
        ends_at = datetime.combine(given.ends_at, time(23, 59), ZoneInfo(found.timezone))
    if ends_at and ends_at <= now():
        raise BadInput("That has already passed.", field="endsAt")
    closure = Closure(
        id=editing or str(uuid.uuid4()),
        name=given.name,
        issuer=given.issuer,
        ends_at=ends_at.astimezone(UTC) if ends_at else None,
        timezone=found.timezone,
        stretch=found.stretch,
        shape=found.shape,
    )
    if old:
        is_in_place = given.shape == old.shape or _is_same_ground(closure, old)
        closure.created_at, closure.edits = old.created_at, old.edits + 1
        closure.moves = old.moves + (not is_in_place or _has_ended(old))
    return closure, found


def _check_ground(given: NewClosure) -> None:
    by_miles = {"trail": given.trail, "fromMile": given.from_mile, "toMile": given.to_mile}
    either = "Give either a trail and both its miles, or a shape."
    if given.shape is None:
        for field, value in by_miles.items():
            if value is None:
                raise BadInput(f"This is needed. {either}", field=field)
        if given.from_mile == given.to_mile:
            raise BadInput("The two miles must differ.", field="toMile")
    elif any(value is not None for value in by_miles.values()):
        raise BadInput(either, field="shape")
    elif len(orjson.dumps(given.shape)) > MAX_SHAPE_BYTES:
        raise TooLarge(f"It is larger than {MAX_SHAPE_BYTES:,} bytes. Simplify it.", field="shape")


def _warnings(given: NewClosure, closure: Closure, others: list[Closure]) -> list[str]:
    warnings, ours = [], closure.stretch
    if ours and (length := ours.to_mile - ours.from_mile) > _LONG_MILES:
        warnings.append(f"This closes {length:,.0f} miles of trail. Is a digit missing?")
    if ours and given.from_mile != ours.from_mile:
        warnings.append(
            f"The miles run backwards, from {ours.to_mile:g} down to {ours.from_mile:g}."
        )
    for other in others:
        theirs = other.stretch
        if other.id == closure.id or _has_ended(other):
            continue
        if _is_same_ground(closure, other):
            warnings.append(f"“{other.name}” already closes the same ground. Edit that instead.")
        elif ours and theirs and ours.trail_id == theirs.trail_id:
            low, high = max(ours.from_mile, theirs.from_mile), min(ours.to_mile, theirs.to_mile)
            if low < high:
                warnings.append(f"“{other.name}” already closes miles {low:g} to {high:g}.")
    return warnings


def _is_same_ground(one: Closure, other: Closure) -> bool:
    if one.stretch and other.stretch:
        ground = {"trail_id", "from_mile", "to_mile"}
        return one.stretch.model_dump(include=ground) == other.stretch.model_dump(include=ground)
    return one.shape == other.shape


def _has_ended(closure: Closure) -> bool:
    return closure.sorted_at <= now()


def _keys(table: Table[Closure], closure_id: str) -> list[str]:
    """There is one, unless an edit was interrupted."""
    if keys := [key for key in table.keys(None) if key.partition(":")[0] == closure_id]:
        return keys
    raise NotFound("There is no such closure.")
