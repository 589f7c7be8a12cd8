"""The base of every tool's arguments. Models vary, so any reasonable call is accepted."""

import contextlib
import json
import re
from typing import Annotated, Any, ClassVar, TypeAlias

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from trailtext.records.base import Value


class Arguments(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False, extra="forbid")

    tool: ClassVar[str]
    """The tool's public name."""
    operator_only: ClassVar[bool] = False
    waits: ClassVar[bool] = False
    """Whether it reads layers, and so waits for the calls before it in a batch."""

    def locations(self) -> list[str]:
        """The locations that this call names, which help to settle other calls' names."""
        location = getattr(self, "location", None)
        return [location] if location else []

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {name: value for name, value in given.items() if value not in (None, "")}
        return given


def _location_text(given: Any) -> Any:
    """Coordinates sometimes come as an object or a pair rather than as text."""
    if isinstance(given, dict):
        lat = given.get("lat", given.get("latitude"))
        lon = given.get("lon", given.get("lng", given.get("longitude")))
        given = [lat, lon]
    if isinstance(given, list) and len(given) == 2:
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            return f"{float(given[0]):.5f}, {float(given[1]):.5f}"
    return given.strip() if isinstance(given, str) else given


def _names(given: Any) -> Any:
    """A list sometimes comes as one string, of JSON or joined by commas."""
    if not isinstance(given, str):
        return given
    with contextlib.suppress(ValueError):
        if isinstance(parsed := json.loads(given), list):
            return parsed
    return re.split(r"\s*,\s*", given.strip())


LOCATION_FORMS = (
    "Coordinates, a street address, a place or region, a trail, a section, a trail mile or range "
    'of miles ("PCT mile 2400-2460"), or a layer ID.'
)
Location: TypeAlias = Annotated[
    str,
    BeforeValidator(_location_text),
    Field(min_length=1, max_length=300, description=LOCATION_FORMS),
]
Names: TypeAlias = Annotated[list[str], BeforeValidator(_names), Field(max_length=40)]


def explain(error: ValidationError) -> str:
    """A validation error on one line, without the values that were given."""
    return "; ".join(
        f"{'.'.join(str(part)[:40] for part in fault['loc']) or 'input'}: {fault['msg']}"
        for fault in error.errors()[:5]
    )
