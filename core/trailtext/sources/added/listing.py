"""The operator's TOML file of sources that need no code."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from trailtext.decoding import decode
from trailtext.errors import BadInput, Misconfigured
from trailtext.settings import Settings
from trailtext.sources.added.base import NAME, coverage_codes
from trailtext.sources.added.styles import check_style
from trailtext.style import StyleLayer

_ARCGIS_LAYER = re.compile(r"(?i)/(Feature|Map)Server/\d+(/query)?/?$")
_SECRET = re.compile(r"\$\{(\w+)\}|\$(\w+)")


def is_arcgis(url: str) -> bool:
    return bool(_ARCGIS_LAYER.search(urlsplit(url).path))


_BUILT_IN_SINCE_FIRST_RELEASE = ("message", "shelter")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class Fields(_Strict):
    """Which of the service's properties fills each column."""

    name: str
    id: str | None = None
    time: str | None = None
    status: str | None = None
    ends: str | None = None
    keep: list[str] = Field(default_factory=list)
    lat: str | None = None
    lon: str | None = None
    """A CSV's columns of coordinates, if they have unusual names."""

    @property
    def named(self) -> list[str]:
        given = (self.name, self.id, self.time, self.status, self.ends, *self.keep)
        return [field for field in given if field]

    @field_validator("keep")
    @classmethod
    def _not_ours(cls, names: list[str]) -> list[str]:
        ours = {"id", "name", "kind", "status", "issuer", "geometry", "observed_at", "ends_at"}
        if taken := [n for n in names if n in {*ours, "distance_miles"} or n.startswith("_")]:
            raise ValueError(f"{taken[0]} is the name of a built-in column")
        return names


class Listing(_Strict):
    """One `[[source]]` table."""

    name: str = Field(pattern=NAME)
    description: str = Field(min_length=1, max_length=500)
    url: str | None = Field(None, repr=False)
    file: Path | None = None
    headers: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], str] = Field({}, repr=False)
    where: str | None = None
    credit: str = Field(min_length=1, max_length=60)
    title: str = Field(min_length=1, max_length=30)
    title_es: str | None = Field(None, max_length=30)
    role: Literal["hazard", "context"] = "hazard"
    coverage: list[str] = Field(min_length=1)
    refresh_s: float | None = Field(None, ge=30, le=7 * 86400)
    quiet_s: float | None = Field(None, gt=0)
    """The longest that the source goes without a newer `fields.time`. After that it is stale."""
    fields: Fields
    style: list[StyleLayer] = Field(default_factory=list)

    @property
    def source_name(self) -> str:
        """Its name in layers and rows. A file may be older than a built-in source of its name."""
        return f"own_{self.name}" if self.name in _BUILT_IN_SINCE_FIRST_RELEASE else self.name

    def headers_with(self, settings: Settings) -> dict[str, str]:
        """With each `${VARIABLE}` filled in. Raises `Misconfigured` for one that cannot be."""
        filled = {}
        for name, value in self.headers.items():
            filled[name] = _SECRET.sub(
                lambda m: settings.source_secret(m[1] or m[2]), value
            ).strip()
            if not (filled[name].isascii() and filled[name].isprintable()):
                raise Misconfigured(f"{name} holds a character that cannot be sent in a header.")
        return filled

    @field_validator("file")
    @classmethod
    def _beside_the_toml(cls, file: Path, info: ValidationInfo) -> Path:
        return Path(info.context or "", file.expanduser())

    @field_validator("url")
    @classmethod
    def _web_address(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("must start with https:// or http://. For a file on disk, set file")
        if re.search(r"(?i)/(Feature|Map)Server/?$", parts.path):
            raise ValueError("must end in the layer's number, such as /FeatureServer/0")
        return url

    @field_validator("coverage", mode="before")
    @classmethod
    def _known_codes(cls, given: Any) -> list[str]:
        return coverage_codes(given if isinstance(given, list) else [given])

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.url is None) == (self.file is None):
            raise ValueError("url: set either this or file")
        if self.headers and self.file:
            raise ValueError("headers: only a url is fetched with headers")
        if self.where and not is_arcgis(self.url or ""):
            raise ValueError("where: only an ArcGIS layer can be filtered")
        if self.quiet_s and not self.fields.time:
            raise ValueError("quiet_s: set fields.time too, since that is how age is judged")
        check_style(self.style, {"id", "name", "status", "distance_miles", *self.fields.keep})
        return self


def listings(settings: Settings) -> tuple[Listing, ...]:
    """Read once: the processes of a stack must agree, so a change needs a restart."""
    return _read(settings.sources_file.expanduser()) if settings.sources_file else ()


@lru_cache
def _read(path: Path) -> tuple[Listing, ...]:
    try:
        document = tomllib.loads(_as_typed(decode(path.read_bytes())))
    except OSError as error:
        variable = Settings.variable("sources_file")
        raise Misconfigured(f"{path} ({variable}) cannot be read: {error.strerror}.") from None
    except BadInput as error:
        raise Misconfigured(f"{path}: {error}") from None
    except tomllib.TOMLDecodeError as error:
        raise Misconfigured(
            f'{path} is not valid TOML: {error}. Write key = "text", with straight quotes.'
        ) from None
    tables = document.pop("source", [])
    if document or not isinstance(tables, list):
        stray = next(iter(document), "source")
        raise Misconfigured(f"{path}: {stray}: each source starts with the line [[source]].")
    found: dict[str, Listing] = {}
    for number, table in enumerate(tables, 1):
        label = table.get("name", number) if isinstance(table, dict) else number
        try:
            listing = Listing.model_validate(table, context=path.absolute().parent)
        except ValidationError as error:
            raise Misconfigured(f"{path}: source {label}: {_faults(error)}.") from None
        if found.setdefault(listing.name, listing) is not listing:
            raise Misconfigured(f"{path}: source {label}: name: is used twice.")
    return tuple(found.values())


def _as_typed(text: str) -> str:
    """Text copied from a web page has no-break spaces, which TOML does not take for spaces."""
    return re.sub(r"\r\n?", "\n", text).replace("\xa0", " ")


def _faults(error: ValidationError) -> str:
    def line(place: tuple[int | str, ...], message: str) -> str:
        field = ".".join(str(part + 1 if isinstance(part, int) else part) for part in place)
        return ": ".join(filter(None, [field, message.removeprefix("Value error, ")]))

    return "; ".join(line(fault["loc"], fault["msg"]) for fault in error.errors()[:5])
