"""Labels along a trail: round miles, and the miles that a reply tells of."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from trailtext.locales import say
from trailtext.records.map import MapRequest
from trailtext.records.told import ToldMiles
from trailtext.types import Language
from trailtext_workers.render.drawing.canvas import INK
from trailtext_workers.render.drawing.shapes import POINT
from trailtext_workers.render.drawing.text import Face, plain
from trailtext_workers.render.drawing.view import Box, Floats, Ints
from trailtext_workers.render.lettering.formats import number
from trailtext_workers.render.lettering.labels import Label, name_lines
from trailtext_workers.render.scene.plot import Plot

REACH_COLOR = "#00a0c6"

_MILE = Face(24, "#0b2f6b", "Bold", 3.5)
_ROAD = Face(28, INK, "Bold", 4)
_REACH = Face(30, "#006b86", "Bold", 4)
_MILE_STEPS = np.array([0.5, 1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500])[:, None]
_MILE_SPACING_PX = 95
_AHEAD_PX = 40


def told_stretch(plot: Plot, told: ToldMiles, window: Box) -> Floats:
    """Pixels along the part of it that is in view, by the trail's markers. A road has one."""
    xy, miles = _markers(plot, window)
    if not len(miles) or told.to_mile < miles[0] or told.from_mile > miles[-1]:
        return np.empty((0, 2))
    between = miles[(miles > told.from_mile) & (miles < told.to_mile)]
    wanted = np.unique([told.from_mile, *between, told.to_mile])
    # Where the trail leaves the window and comes back, markers are missing.
    wanted = wanted[np.abs(wanted[:, None] - miles).min(axis=1) <= 1]
    return np.column_stack([np.interp(wanted, miles, axis) for axis in xy.T])


def told_label(told: ToldMiles, xy: Floats, request: MapRequest) -> Label:
    language = request.language
    name = plain(told.road) if told.road else say("map.label.reach", language)
    face = _ROAD if told.road else _REACH
    lines = [
        *name_lines(name, face),
        (miles_text(told.from_mile, told.to_mile, language), face.sized(24)),
    ]
    middle = xy[[len(xy) // 2]]
    return Label(
        lines, middle, 15 if told.road else 22, "road" if told.road else None, name, is_told=True
    )


def point_labels(plot: Plot, request: MapRequest, window: Box) -> Iterator[Label]:
    """The roads that a reply tells of, and where a hiker was last known to be."""
    language = request.language
    for told in request.told_miles:
        if told.road and len(xy := told_stretch(plot, told, window)):
            yield told_label(told, xy, request)
        if (mile := told.last_known) is not None and len(xy := _at(plot, mile, window)):
            name = say("map.label.last_known", language)
            lines = [(name, _REACH), (miles_text(mile, mile, language), _REACH.sized(24))]
            yield Label(lines, xy, 17, "place", name, is_told=True)


def way_ahead(plot: Plot, request: MapRequest, window: Box) -> tuple[Floats, Floats] | None:
    """A pixel a little way along the trail from a hiker with a heading, and the direction to it."""
    place = request.place
    if not (place and place.kind == "point" and place.stretch and place.stretch.heading):
        return None
    xy, miles = _markers(plot, window)
    mile, sign = place.stretch.from_mile, 1 if place.stretch.heading == "northbound" else -1
    for here in _at(plot, mile, window):
        steps = xy[(miles - mile) * sign > 0][::sign] - here
        for step in steps[np.hypot(*steps.T) >= _AHEAD_PX][:1]:
            heading = step / np.hypot(*step)
            return here + _AHEAD_PX * heading, heading
    return None


def row_miles(plot: Plot, row: int) -> list[float]:
    """The two ends of a row that lies along a trail, if its layer has them."""
    for style in plot.record.style:
        if "miles" in style.metadata:
            low, high = (plot.features.numbers(name)[row] for name in style.metadata["miles"])
            return [] if np.isnan(low + high) else [low, high]
    return []


def miles_text(low: float, high: float, language: Language) -> str:
    ends = dict.fromkeys(number(mile, language, "0") for mile in (low, high))
    return say("map.mile", language, mile="-".join(ends))


def mile_labels(
    plot: Plot, request: MapRequest, window: Box, only: Sequence[float] = ()
) -> Iterator[Label]:
    """Markers at the miles given, or else at the smallest round interval that keeps them apart."""
    xy, miles = _markers(plot, window.grown(-12))
    placed: list[list[float]] = []
    wanted = [index for mile in only for index in np.flatnonzero(abs(miles - mile) < 0.26)[:1]]
    for index in wanted if only else _round_miles(xy, miles).tolist():
        at = xy[index].tolist()
        if all(math.dist(at, other) > _MILE_SPACING_PX / 2 for other in placed):
            placed.append(at)
            mile = number(miles[index], request.language, "0.#")
            text = say("map.mile", request.language, mile=mile)
            yield Label([(text, _MILE)], xy[index : index + 1], 11, "mile", text)


def _at(plot: Plot, mile: float, window: Box) -> Floats:
    return told_stretch(plot, ToldMiles(from_mile=mile, to_mile=mile), window)


def _markers(plot: Plot, window: Box) -> tuple[Floats, Floats]:
    """The pixels and miles of those in the window, in order."""
    points = plot.exact.where(plot.exact.kinds == POINT)
    miles = plot.features.numbers("mile")[points.rows]
    shown = np.flatnonzero(window.holds(points.xy) & np.isfinite(miles))
    shown = shown[np.argsort(miles[shown], kind="stable")]
    return points.xy[shown], miles[shown]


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
