"""KML placemarks, Google Earth's tracks included."""

import math

import numpy as np
from shapely.geometry.base import BaseGeometry

from trailtext.errors import BadInput
from trailtext.types import Json
from trailtext_workers.routefiles import markup
from trailtext_workers.routefiles.contents import LIMITS, POINTS, SHAPES, RouteFile
from trailtext_workers.routefiles.feature import Positions, as_positions, polygon

_SHAPES = ("point", "linestring", "linearring", "track", "polygon")
_WORDS_IN_A_POSITION = 5
"""At most, as in "1 , 2 , 3"."""


def read(text: str, route: RouteFile) -> None:
    route.count(SHAPES, markup.count_tags(text, "|".join(_SHAPES)))
    route.count(POINTS, markup.count_tags(text, "coord"))
    markup.stream(text, _Handler(route))


class _Handler:
    def __init__(self, route: RouteFile) -> None:
        self._route = route
        self._name = self._where = self._field = ""
        self._line = 0
        self._properties: Json = {}
        self._shapes: list[BaseGeometry] = []
        self._rings: list[Positions] | None = None
        """Set while inside a polygon."""
        self._fixes: list[str] = []

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        match tag:
            case "placemark":
                self._name, self._where, self._properties, self._shapes = "", f"line {line}", {}, []
            case "data" | "simpledata":
                self._field = attributes.get("name", "")
            case "polygon":
                self._rings = []
            case "coordinates" | "track":
                self._line, self._fixes = line, []

    def end(self, tag: str, parent: str, text: str) -> None:
        route = self._route
        match tag, parent:
            case "name", "placemark":
                self._name = text
            case ("value", "data") | ("simpledata", _):
                self._properties[self._field] = text
            case "coord", "track":
                self._fixes.append(text[:100])
            case "track", _:
                fixes = as_positions(fix.replace(",", " ").split() for fix in self._fixes)
                self._shapes.append(route.line(fixes, self._nth))
            case "coordinates", "point":
                self._shapes.append(route.point(self._positions(text), self._where))
            case "coordinates", "linearring" if self._rings is not None:
                self._rings.append(self._positions(text))
            case "coordinates", "linestring" | "linearring":
                self._shapes.append(route.line(self._positions(text), self._nth))
            case "polygon", _:
                self._shapes.append(polygon(self._rings or [], self._where))
                self._rings = None
            case "placemark", _:
                # A point beside a line or an area only says where its label goes.
                drawn = [shape for shape in self._shapes if shape.geom_type != "Point"]
                route.add(self._name, drawn or self._shapes, self._where, self._properties)

    def _nth(self, index: int) -> str:
        return f"point {index + 1} of the list at line {self._line}"

    def _positions(self, text: str) -> Positions:
        """Spaces part the positions and commas part their numbers, but exporters mix them up."""
        route = self._route
        route.require_room(POINTS, text.count(",") // 3)
        most = _WORDS_IN_A_POSITION * LIMITS[POINTS] if route.limited else -1
        groups = text.split(None, most)
        route.require_room(POINTS, math.ceil(len(groups) / _WORDS_IN_A_POSITION))
        text = " ".join(groups).replace(" ,", ",").replace(", ", ",").strip(",")
        groups.clear()
        route.require_room(POINTS, text.count(" "))
        groups = text.split()
        if any(group.count(",") > 2 for group in groups):
            groups = [position for group in groups for position in self._parted(group)]
        route.count(POINTS, len(groups))
        if groups and "," not in text:
            raise BadInput(f"Line {self._line}: write each position as longitude,latitude.")
        return as_positions(group.split(",") for group in groups)

    def _parted(self, group: str) -> list[str]:
        """Positions that were run together with commas, two or three numbers to each."""
        numbers = group.split(",")
        if len(numbers) <= 3:
            return [group]
        for width in (3, 2) if "." in group else ():
            if len(numbers) % width == 0:
                pairs = zip(numbers[:300:width], numbers[1:300:width], strict=True)
                # With the wrong width, one position is nowhere near the next.
                if np.median(np.abs(np.diff(as_positions(pairs), axis=0)).max(axis=1)) < 1:
                    self._route.guess("Positions that were run together with commas were parted.")
                    return list(
                        map(",".join, zip(numbers[::width], numbers[1::width], strict=True))
                    )
        if len(numbers) == 4 and "." in group:
            return [group]  # a height and a time
        raise BadInput(
            f"Line {self._line}: the positions cannot be told apart. Write each as "
            "longitude,latitude with decimal points, and put spaces between them."
        )
