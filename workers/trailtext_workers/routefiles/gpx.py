"""GPX tracks, planned routes and waypoints."""

from array import array

import numpy as np
from shapely.geometry.base import BaseGeometry

from trailtext_workers.routefiles import markup
from trailtext_workers.routefiles.contents import POINTS, SHAPES, RouteFile
from trailtext_workers.routefiles.feature import degrees

# Garmin keeps the path between two via points inside the first, as `rpt`.
_POINTS = ("trkpt", "rtept", "rpt", "wpt")
_ITEMS = ("trk", "rte", "wpt")


def read(text: str, route: RouteFile) -> None:
    route.count(POINTS, markup.count_tags(text, "|".join(_POINTS)))
    route.count(SHAPES, markup.count_tags(text, "wpt|rte|trkseg"))
    markup.stream(text, _Handler(route))


class _Handler:
    def __init__(self, route: RouteFile) -> None:
        self._route = route
        self._name = self._where = ""
        self._shapes: list[BaseGeometry] = []
        self._degrees = array("d")
        self._lines = array("l")

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        if tag in _ITEMS:
            self._name, self._where, self._shapes = "", f"line {line}", []
        if tag in _POINTS:
            self._degrees.extend((degrees(attributes.get("lon")), degrees(attributes.get("lat"))))
            self._lines.append(line)

    def end(self, tag: str, parent: str, text: str) -> None:
        if tag == "name" and parent in _ITEMS:
            self._name = text
        if self._lines and (tag == "trkseg" or tag in _ITEMS):
            positions, lines = np.array(self._degrees).reshape(-1, 2), self._lines
            self._degrees, self._lines = array("d"), array("l")
            self._shapes.append(
                self._route.point(positions, self._where)
                if tag == "wpt"
                else self._route.line(positions, lambda index: f"line {lines[index]}")
            )
        if tag in _ITEMS:
            self._route.add(self._name, self._shapes, self._where)
