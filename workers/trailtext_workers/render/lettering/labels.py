"""Labels, and those for the sender, the place and towns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from trailtext.locales import say
from trailtext.records.map import MapRequest
from trailtext_workers.render.drawing.canvas import INK
from trailtext_workers.render.drawing.text import Face, plain, width, wrapped
from trailtext_workers.render.drawing.view import Box, Floats, View
from trailtext_workers.render.lettering.formats import place_name
from trailtext_workers.render.scene.model import Town

Pin = Literal["you", "place", "road", "city", "town", "mile"]
LESSER_PINS: tuple[Pin, ...] = ("city", "town", "mile")

LEADING = 1.02
_WIDEST_PX = 300
_CITY = Face(27, "#333333", "Bold", 3)
_TOWN = Face(25, "#333333", halo=3)
_YOU = Face(32, "#0047c2", "Bold", 4)
_PLACE = Face(29, INK, "Bold", 4)
_TOWN_SPACING_PX = 85
_CITY_PEOPLE = 100_000
_TRAIL_STOP_PEOPLE = 30_000
"""On a trail map, a hiker's stop ranks with a town of this size."""
_NEARBY_PX, _NEARBY_WEIGHT = 200, 4


@dataclass(frozen=True)
class Label:
    lines: list[tuple[str, Face]]
    anchors: Floats
    """One pixel, or the feature's edge in each of the layout's directions."""
    gap: float
    pin: Pin | None = None
    """The symbol that is drawn with it, if the style draws none."""
    name: str = ""
    feature: Floats | None = None
    """Points all along the feature that it names."""
    is_told: bool = False
    """It must show, so it may stand far off on a long leader."""
    is_inside: bool = False
    """It is centred on any one of its anchors, which all lie well within its feature."""
    heading: Floats | None = None
    """For a hazard beyond the window: the unit vector along which an arrow points to it."""

    @property
    def size(self) -> tuple[float, float]:
        """Its width and height in pixels."""
        wide = max(width(text, face) for text, face in self.lines) + 4
        return wide, sum(face.size * LEADING for _, face in self.lines)


@dataclass(frozen=True)
class Group:
    """Labels to try in turn, until `limit` of them have found room."""

    labels: Iterator[Label]
    limit: int


def own_labels(request: MapRequest, view: View) -> list[Label]:
    """The sender's position, and the point that was asked about if that is somewhere else."""
    labels = []
    if position := request.position:
        you = say("map.you" if request.position_is_own else "map.given_position", request.language)
        labels.append(
            Label([(you, _YOU)], view.locate([[position.lon, position.lat]]), 19, "you", you)
        )
    if (place := request.place) and place.kind == "point":
        at, name = view.locate([[place.lon, place.lat]]), place_name(place, request.language)
        if not labels or np.hypot(*(at - labels[0].anchors)[0]) > 12:
            lines = name_lines(name, _PLACE)
            if heading := place.stretch and place.stretch.heading:
                lines.append((say(f"map.heading.{heading}", request.language), _PLACE.sized(24)))
            labels.append(Label(lines, at, 17, "place", name))
    return labels


def town_labels(
    towns: Sequence[Town], view: View, window: Box, near: Floats | None, on_trail: bool
) -> Iterator[Label]:
    """The largest first. Towns `near` a pixel count for more, as do trail stops on a trail map."""
    xy = view.locate(np.reshape([(town.lon, town.lat) for town in towns], (-1, 2)))
    x, y = xy.T
    people = np.array([town.population for town in towns], dtype=float)
    weights = np.maximum(
        people, [_TRAIL_STOP_PEOPLE * (on_trail and t.is_trail_stop) for t in towns]
    )
    if near is not None:
        weights *= np.where(np.hypot(*(xy - near).T) < _NEARBY_PX, _NEARBY_WEIGHT, 1)
    unclaimed = window.grown(-12).holds(xy)
    while unclaimed.any():
        index = int(np.where(unclaimed, weights, -1).argmax())
        around = np.hypot(x - x[index], y - y[index]) <= _TOWN_SPACING_PX
        # One name stands for a city and its suburbs, and it is never a suburb's.
        is_suburb = people[around].max() > max(weights[index], _CITY_PEOPLE)
        unclaimed &= ~around if not is_suburb else np.arange(len(towns)) != index
        if not is_suburb and (name := plain(towns[index].name)):
            is_city = people[index] >= _CITY_PEOPLE
            lines = name_lines(name, _CITY if is_city else _TOWN)
            yield Label(lines, xy[index : index + 1], 9, "city" if is_city else "town", name)


def name_lines(name: str, face: Face, widest_px: float = _WIDEST_PX) -> list[tuple[str, Face]]:
    return [(line, face) for line in wrapped(name, face, widest_px, 2)]
