"""Loads the sources that installed packages name in the `trailtext.plugins` entry point group."""

import functools
import inspect
from importlib.metadata import EntryPoint, entry_points
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, InstanceOf, ValidationError

from trailtext.arguments import explain
from trailtext.errors import Misconfigured
from trailtext.hazards import HazardKind
from trailtext.locales import ENGLISH
from trailtext.sources.added.base import NAME, coverage_codes
from trailtext.sources.added.plugin import PluginSource
from trailtext.sources.added.styles import check_style, default_style
from trailtext.style import StyleLayer, Words

GROUP = "trailtext.plugins"
_COLUMNS = {"id", "name", "status", "severity", "issuer", "distance_miles"}


def _has_english(words: Words) -> Words:
    if not words.get(ENGLISH):
        raise ValueError('must have English, as in {"en": "Landslides"}')
    return words


_Words = Annotated[Words, AfterValidator(_has_english)]


class _Kind(BaseModel, from_attributes=True):
    name: str = Field(pattern=NAME)
    one: _Words
    many: _Words
    cues: dict[str, tuple[str, ...]]
    rank: int
    check_miles: float | None = Field(gt=0, le=300)
    statuses: dict[str, _Words]
    advice: _Words | None


class _Declared(BaseModel, from_attributes=True):
    """What a plug-in's class must set."""

    name: str = Field(pattern=NAME)
    role: Literal["hazard", "context"]
    title: _Words
    credit: str = Field(min_length=1, max_length=60)
    coverage: Annotated[list[str], Field(min_length=1), AfterValidator(coverage_codes)]
    refresh_s: float = Field(ge=30)
    quiet_s: float | None = Field(gt=0)
    style: list[InstanceOf[StyleLayer]]
    hazard: _Kind | None


@functools.cache
def installed_sources() -> dict[str, type[PluginSource]]:
    """By a description of where each comes from. Raises `Misconfigured` for one that is broken."""
    found = {}
    for number, entry in enumerate(sorted(entry_points(group=GROUP), key=lambda e: e.name), 1):
        try:
            found[_origin(entry)] = _checked(entry.load(), number)
        except ValidationError as error:
            cause = explain(error).replace("Value error, ", "")
            raise Misconfigured(f"{_origin(entry)}: {cause}.") from None
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise Misconfigured(f"{_origin(entry)} cannot be loaded. {cause}") from error
    return found


def _origin(entry: EntryPoint) -> str:
    package = f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.module
    return f"Plug-in {entry.name} ({package})"


def _checked(source: Any, number: int) -> type[PluginSource]:
    if not (isinstance(source, type) and issubclass(source, PluginSource)):
        raise TypeError("its entry point must name a subclass of trailtext.plugins.PluginSource.")
    if inspect.isabstract(source):
        raise TypeError(f"it must define {' and '.join(sorted(source.__abstractmethods__))}.")
    for method in ("fetch", "row"):
        if not isinstance(inspect.getattr_static(source, method), classmethod | staticmethod):
            raise TypeError(f"{method} must be a class method.")
    if not (source.__doc__ or "").strip():
        raise TypeError("it must have a docstring, which tells the model when to call it.")
    if not isinstance(source.hazard, HazardKind | None):
        raise TypeError("hazard must be a HazardKind.")
    declared = _Declared.model_validate(source)
    check_style(declared.style, _COLUMNS)
    source.tool = f"retrieve_{source.name}_layer"
    source.coverage = declared.coverage
    # Counting down keeps its look apart from those of the operator's file, which count up.
    source.style = source.style or default_style(source.title, -number)
    return source
