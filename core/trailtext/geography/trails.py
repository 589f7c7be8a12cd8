"""Trail profiles: what is known of a trail besides its line.

A long trail is one file under `data/trails`, with an optional table of landmarks beside it. An
uploaded trail's profile comes from its record.
"""

import contextlib
import csv
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from trailtext.errors import Misconfigured
from trailtext.geography.names import is_misspelling, key_of
from trailtext.locales import words
from trailtext.records.trail import UploadedTrail
from trailtext.style import Words

_LONGEST_TAUGHT = 5
"""HELP fills one satellite message, with no room for a longer name."""
_FOLDER = Path(__file__).parent / "data" / "trails"


@dataclass(frozen=True)
class Landmark:
    name: str
    state: str
    kind: str
    """town, stop (a resort or store), pass, trailhead, junction, terminus, peak, lake or spot."""
    lat: float
    lon: float
    mile: float | None
    """Approximate. For a place off the trail, that of the nearest trail point."""
    on_trail: bool
    road: str | None
    """The highway that crosses the trail here."""
    source: str
    precision_m: int
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Section:
    state: str
    letter: str
    start: str
    end: str
    """The names of two landmarks."""


class TrailEnd(BaseModel):
    landmark: str
    names: Words
    """What hikers call this end when they count from it: "Canada"."""


class LineLayer(BaseModel):
    """An ArcGIS layer of the trail's line, in pieces of any order and direction."""

    url: str
    thinning_degrees: float = 0.00003


class MarkerLayer(BaseModel):
    """An ArcGIS layer of mile markers."""

    urls: list[str]
    """Tried in turn. `{year}` stands for this year, and then for each earlier one."""
    mile_field: str
    where: str = "1=1"
    order_by: str = "OBJECTID"


class TrailProfile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str
    name: str
    aliases: list[str] = []
    initials: str | None = None
    passes_through: list[str] = []
    """Postal codes. They tell a town by the trail from its namesakes, even without the line."""
    line: LineLayer | None = None
    """Without it, the line runs straight from each marker to the next."""
    markers: MarkerLayer | None = None
    """With them, the trail has a feed of its own."""
    credit: str = ""
    osm_relation: int | None = None
    """Where its line comes from if it has no markers."""
    example_mile: int = 100
    """The mile that help texts use."""
    start: TrailEnd | None = None
    """The end that its miles count from."""
    end: TrailEnd | None = None
    states: dict[str, tuple[str, str]] = {}
    """The landmarks at which it enters and leaves each state."""
    parts: dict[str, tuple[str, str]] = {}
    """Stretches that hikers know by name, each between two landmarks."""
    sections: dict[str, dict[str, str]] = {}
    """By state and then by letter, in trail order: the landmark at which each section ends."""

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases, *filter(None, [self.initials])]

    @cached_property
    def ends_by_name(self) -> dict[str, str]:
        """The landmark at each end, by the keys of hikers' names for that end."""
        ends = filter(None, (self.start, self.end))
        return {key_of(name): end.landmark for end in ends for name in end.names.values()}

    @cached_property
    def section_list(self) -> list[Section]:
        chain: list[Section] = []
        start = self.start.landmark if self.start else ""
        for state, ends in self.sections.items():
            for letter, end in ends.items():
                chain.append(Section(state, letter, chain[-1].end if chain else start, end))
        return chain

    @cached_property
    def landmarks(self) -> list[Landmark]:
        """Real places on and near the trail, in trail order."""
        path = _FOLDER / f"{self.id}.csv"
        rows = csv.DictReader(path.read_text("utf-8").splitlines() if path.exists() else [])
        return [
            Landmark(
                name=row["name"],
                state=row["state"],
                kind=row["kind"],
                lat=float(row["lat"]),
                lon=float(row["lon"]),
                mile=float(row["mile"]) if row["mile"] else None,
                on_trail=row["on_trail"] == "yes",
                road=row["road"] or None,
                source=row["source"],
                precision_m=int(row["precision_m"]),
                aliases=tuple(filter(None, row["aliases"].split(";"))),
            )
            for row in rows
        ]


@cache
def profiles() -> dict[str, TrailProfile]:
    """The long trails, by ID."""
    return {
        path.stem: TrailProfile(id=path.stem, **tomllib.loads(path.read_text("utf-8")))
        for path in sorted(_FOLDER.glob("*.toml"))
    }


def profile_named(name: str) -> TrailProfile | None:
    """A slip in a name of several words counts too."""
    key = key_of(name)
    for profile in profiles().values():
        for known in map(key_of, profile.names):
            if key == known or (" " in key and is_misspelling(key, known, frozenset({"trail"}))):
                return profile
    return None


def profile_of_upload(record: UploadedTrail) -> TrailProfile:
    middle = round((record.from_mile + record.to_mile) / 2)
    return TrailProfile(id=record.id, name=record.name, aliases=record.aliases, example_mile=middle)


def home_trail(name: str, uploads: Iterable[UploadedTrail]) -> TrailProfile:
    """The trail that a bare mile means, and whose `name` and `example_mile` help texts teach."""
    if profile := profile_named(name):
        return profile
    for profile in map(profile_of_upload, uploads):
        if name == profile.id or key_of(name) in map(key_of, profile.names):
            return profile
    raise Misconfigured(
        f"TRAILTEXT_HOME_TRAIL is {name!r}, and no trail has that name. Upload it with "
        "`trailtext trails add`, or name a trail that is built in."
    )


def example_mile(home: str, uploads: Iterable[UploadedTrail]) -> Words:
    """A mile of the home trail, for help texts. A long name is left out, as senders may do."""
    # A setting that names no trail is for `doctor` to report. HELP must still be answered.
    profile = TrailProfile(id="", name="")
    with contextlib.suppress(Misconfigured):
        profile = home_trail(home, uploads)
    name = profile.initials or next((n for n in profile.names if len(n) <= _LONGEST_TAUGHT), "")
    example = words("place.example", trail=name, mile=profile.example_mile)
    return {language: text.strip() for language, text in example.items()}
