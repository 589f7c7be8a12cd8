"""What has been read from one file: its features, its size so far, and what was skipped."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from trailtext.errors import TooLarge
from trailtext.types import Json
from trailtext_workers.routefiles.feature import (
    Feature,
    Positions,
    label,
    line,
    on_earth,
    require_on_earth,
)
from trailtext_workers.routefiles.wild_points import wild_points

MAX_DEPTH = 64
POINTS = "points"
SHAPES = "waypoints, segments and areas"
ROWS = "rows"
XML_ELEMENTS = "XML elements"
JSON_CONTAINERS = "JSON lists and objects"
JSON_VALUES = "JSON values"
LIMITS = {
    POINTS: 500_000,
    SHAPES: 100_000,
    ROWS: 500_000,
    XML_ELEMENTS: 1_500_000,
    JSON_CONTAINERS: 1_000_000,
    JSON_VALUES: 2_500_000,
}
"""Set so that a worker with 1 GB can hold any upload: see benchmarks/uploads.py."""

NO_POSITION = "with no position"
_WILD = "far from the rest of the line"
_EXAMPLES = 3

Where = Callable[[int], str]
"""Says where in the file the position with this index is."""


@dataclass
class RouteFile:
    name: str
    limited: bool = True
    """False for a file that is read by the operator's own command, not by a worker."""
    features: list[Feature] = field(default_factory=list)
    question: str | None = None
    """What the operator must settle before the file's miles can be used."""
    _sizes: Counter[str] = field(default_factory=Counter)
    _skipped: Counter[str] = field(default_factory=Counter)
    _examples: dict[str, list[str]] = field(default_factory=dict)
    _guesses: dict[str, None] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        """A sentence for each kind of thing that was skipped or guessed."""
        skipped = [
            f"Skipped {count:,} point{'s' * (count > 1)} {why} "
            f"({some_of(self._examples[why], count)})."
            for why, count in self._skipped.items()
        ]
        return [f"{self.name}: {note}" for note in (*skipped, *self._guesses)]

    def count(self, what: str, more: int) -> None:
        """Counting is quick and building is slow, so a reader counts first."""
        self.require_room(what, more)
        self._sizes[what] += more

    def require_room(self, what: str, more: int) -> None:
        if self.limited and self._sizes[what] + more > LIMITS[what]:
            raise TooLarge(f"The file has more than {LIMITS[what]:,} {what}. Simplify or split it.")

    def guess(self, note: str) -> None:
        self._guesses[note] = None

    def skip(self, why: str, indexes: Sequence[int], where: Where) -> None:
        if indexes:
            self._skipped[why] += len(indexes)
            examples = self._examples.setdefault(why, [])
            examples += map(where, indexes[: _EXAMPLES - len(examples)])

    def placed(self, positions: Positions, where: Where) -> NDArray[np.intp]:
        """The indexes of the real positions. A receiver with no fix writes nothing, or zeros."""
        is_lost = np.isnan(positions).any(axis=1) | (positions == 0).all(axis=1)
        is_impossible = ~is_lost & ~on_earth(positions)
        # A few impossible positions are lost fixes too. Many mean that the file is wrong.
        if is_impossible.any() and is_impossible.sum() * 4 > (~is_lost).sum():
            require_on_earth(positions[is_impossible], where(int(is_impossible.argmax())))
        self.skip(NO_POSITION, np.flatnonzero(is_lost | is_impossible).tolist(), where)
        return np.flatnonzero(~(is_lost | is_impossible))

    def on_track(self, positions: Positions, where: Where) -> NDArray[np.intp]:
        """The indexes of a track's positions, less its lost fixes and wild points."""
        placed = self.placed(positions, where)
        is_wild = wild_points(positions[placed])
        self.skip(_WILD, placed[is_wild].tolist(), where)
        return placed[~is_wild]

    def line(self, positions: Positions, where: Where) -> shapely.LineString:
        return line(positions[self.on_track(positions, where)])

    def point(self, positions: Positions, where: str) -> shapely.Point:
        """Of the first position. Empty if that is missing."""
        placed = self.placed(positions[:1], lambda _: where)
        return shapely.Point(positions[0]) if len(placed) else shapely.Point()

    def add(
        self,
        name: object,
        shapes: Iterable[BaseGeometry],
        where: str,
        properties: Json | None = None,
        mile: float | None = None,
    ) -> None:
        """Add one feature of these shapes, unless they are all empty."""
        if kept := [shape for shape in shapes if not shape.is_empty]:
            shape = kept[0] if len(kept) == 1 else shapely.GeometryCollection(kept)
            self.features.append(Feature(label(name or ""), shape, properties or {}, where, mile))


def some_of(examples: Sequence[str], count: int) -> str:
    """The first few examples, and how many more there are."""
    shown = examples[:_EXAMPLES]
    return "; ".join(shown) + (f"; and {count - len(shown):,} more" if count > len(shown) else "")
