"""Labels, and those for the sender, the place and towns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from trailtext.locales import say
from trailtext.records.map import MapRequest
from trailtext.records.place import Place
from trailtext.types import Language
from trailtext_workers.render.drawing.canvas import INK
from trailtext_workers.render.drawing.text import Face, plain, width, wrapped
from trailtext_workers.render.drawing.view import Box, Floats, View
from trailtext_workers.render.lettering.formats import number, place_name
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
    is_dotless: bool = False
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
        at = view.locate([[position.lon, position.lat]])
        labels.append(Label([(you, _YOU)], at, 19, "you", you))
    if (place := request.place) and place.kind == "point":
        at, name = view.locate([[place.lon, place.lat]]), place_name(place, request.language)
        details = [(text, _PLACE.sized(24)) for text in _whereabouts(place, request.language)]
        if labels and np.hypot(*(at - labels[0].anchors)[0]) <= 12:
            labels[0] = replace(labels[0], lines=labels[0].lines + details)
        else:
            labels.append(Label(name_lines(name, _PLACE) + details, at, 17, "place", name))
    return labels


def _whereabouts(place: Place, language: Language) -> Iterator[str]:
    """What a reply says of a position besides its name: its mile, a landmark and the heading."""
    stretch = place.stretch
    if stretch and place.given_as == "coordinates":
        yield say("map.mile", language, mile=number(stretch.from_mile, language, "0"))
    if place.near:
        yield say("map.label.near", language, landmark=plain(place.near))
    if stretch and stretch.heading:
        yield say(f"map.heading.{stretch.heading}", language)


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
