"""What might be named on the map, most important first."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from trailtext.locales import say
from trailtext.records.map import MapRequest
from trailtext.style import StyleLayer
from trailtext_workers.render.drawing.canvas import INK
from trailtext_workers.render.drawing.painter import reach
from trailtext_workers.render.drawing.shapes import LINE, POINT, Shapes, extents
from trailtext_workers.render.drawing.text import Face, plain, wrapped
from trailtext_workers.render.drawing.view import Box, Floats, Ints, View
from trailtext_workers.render.lettering.formats import area, number
from trailtext_workers.render.lettering.layout import UNITS
from trailtext_workers.render.scene.expressions import evaluate, matches
from trailtext_workers.render.scene.model import Town
from trailtext_workers.render.scene.plot import TINY_PX, Plot

Pin = Literal["you", "place", "town", "mile"]

_WIDEST_PX = 300
_DEFAULT_LIMIT = 6
_TOWN = Face(25, "#333333", halo=3)
_MILE = Face(24, "#0b2f6b", "Bold", 3.5)
_YOU = Face(32, "#0047c2", "Bold", 4)
_PLACE = Face(29, INK, "Bold", 4)
_MILE_STEPS = np.array([0.5, 1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500])[:, None]
_MILE_SPACING_PX = 95
_TOWN_SPACING_PX = 85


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


@dataclass(frozen=True)
class Group:
    """Labels to try in turn, until `limit` of them have found room."""

    labels: Iterator[Label]
    limit: int


def own_labels(request: MapRequest, view: View) -> list[Label]:
    """The sender's position, and the point that was asked about if that is somewhere else."""
    labels = []
    if position := request.position:
        you = say("map.you" if request.position_is_own else "map.their_position", request.language)
        labels.append(
            Label([(you, _YOU)], view.locate([[position.lon, position.lat]]), 19, "you", you)
        )
    if (place := request.place) and place.kind == "point":
        at, name = view.locate([[place.lon, place.lat]]), plain(place.name)
        if not labels or np.hypot(*(at - labels[0].anchors)[0]) > 12:
            labels.append(Label(_lines(name, _PLACE), at, 17, "place", name))
    return labels


def feature_groups(plot: Plot, request: MapRequest, window: Box) -> list[Group]:
    """One group for each style layer with text. No row is named twice."""
    named: set[int] = set()
    return [
        Group(
            _names(plot, style, request, window, named),
            style.metadata.get("labels", _DEFAULT_LIMIT),
        )
        for style in plot.record.style
        if "text-field" in style.layout
    ]


def _names(
    plot: Plot, style: StyleLayer, request: MapRequest, window: Box, named: set[int]
) -> Iterator[Label]:
    features, shapes = plot.features, plot.trace
    parts = np.flatnonzero(
        matches(style.filter, features, shapes) & window.meets(plot.shapes.boxes)
    )
    if not len(parts):
        return
    texts = np.broadcast_to(evaluate(style.layout["text-field"], features, shapes), len(shapes))
    keys = np.broadcast_to(
        evaluate(style.layout.get("symbol-sort-key", 0), features, shapes), len(shapes)
    )
    keys = keys if keys.dtype.kind in "if" else np.zeros(len(shapes))
    sizes = features.numbers(style.metadata.get("acres", ""))
    # Within a row the name goes to its icon if it has one, else to its largest part.
    spans = np.where(shapes.kinds[parts] == POINT, TINY_PX / 2, extents(plot.shapes.boxes[parts]))
    ranks = (-spans, -sizes[shapes.rows[parts]], keys[parts])
    size = style.layout.get("text-size", 26)
    face = Face(size, style.paint.get("text-color", INK), "Bold", 3.5)
    detail = Face(round(size * 0.8), face.color, halo=3)
    icons = [reach(m.style) for m in plot.marks if m.style.type in ("circle", "symbol")]
    for part in parts[np.lexsort(ranks)].tolist():
        row, text = int(shapes.rows[part]), texts[part]
        if row in named or text is None or text != text:
            continue
        name = plain(f"{text:g}" if isinstance(text, float) else text)
        anchors = _anchors(shapes, part, window)
        if name and len(anchors):
            named.add(row)
            lines = _lines(name, face)
            if sizes[row] > 0:
                lines.append((area(sizes[row], request), detail))
            gap = max(icons, default=0) + 5 if shapes.kinds[part] == POINT else 8
            yield Label(lines, anchors, gap, name=name, feature=shapes.of_row(row))


def _anchors(shapes: Shapes, part: int, window: Box) -> Floats:
    xy = shapes.part(part)
    xy = xy.compress(window.holds(xy), axis=0)
    if len(xy) <= 1 or shapes.kinds[part] == LINE:
        return xy[len(xy) // 2 : len(xy) // 2 + 1]
    return np.asarray(xy[(xy @ UNITS.T).argmax(axis=0)])


def mile_labels(plot: Plot, request: MapRequest, window: Box) -> Iterator[Label]:
    """Markers at the smallest round interval that keeps them well apart."""
    points = plot.exact.where(plot.exact.kinds == POINT)
    miles = plot.features.numbers("mile")[points.rows]
    shown = np.flatnonzero(window.grown(-12).holds(points.xy) & np.isfinite(miles))
    shown = shown[np.argsort(miles[shown], kind="stable")]
    xy, miles = points.xy[shown], miles[shown]
    placed: list[list[float]] = []
    for index in _round_miles(xy, miles).tolist():
        at = xy[index].tolist()
        if all(math.dist(at, other) > _MILE_SPACING_PX / 2 for other in placed):
            placed.append(at)
            text = say(
                "map.mile", request.language, mile=number(miles[index], request.language, "0.#")
            )
            yield Label([(text, _MILE)], xy[index : index + 1], 11, "mile", text)


def _round_miles(xy: Floats, miles: Floats) -> Ints:
    """Which markers to try. Where too few are round, all of them, and spacing alone decides."""
    chosen = np.arange(len(miles))
    for round_ones in np.abs(miles - np.round(miles / _MILE_STEPS) * _MILE_STEPS) < 0.01:
        if np.count_nonzero(round_ones) < 2:
            break
        chosen = round_ones.nonzero()[0]
        x, y = (xy[chosen[1:]] - xy[chosen[:-1]]).T
        if 2 * np.count_nonzero(np.hypot(x, y) >= _MILE_SPACING_PX) > len(x):
            break
    return chosen


def town_labels(towns: Sequence[Town], view: View, window: Box) -> Iterator[Label]:
    ranked = sorted(towns, key=lambda town: (town.rank, town.name))
    xy = view.locate(np.reshape([(town.lon, town.lat) for town in ranked], (-1, 2)))
    x, y = xy.T
    open_ground = window.grown(-12).holds(xy)
    while open_ground.any():
        index = int(open_ground.argmax())
        # One name stands for a city and its suburbs.
        open_ground &= np.hypot(x - x[index], y - y[index]) > _TOWN_SPACING_PX
        if name := plain(ranked[index].name):
            yield Label(_lines(name, _TOWN), xy[index : index + 1], 9, "town", name)


def _lines(name: str, face: Face) -> list[tuple[str, Face]]:
    return [(line, face) for line in wrapped(name, face, _WIDEST_PX, 2)]
