"""Labels for the rows of layers, each with its own figures."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely
from matplotlib.path import Path

from trailtext.locales import pick, say
from trailtext.records.map import MapRequest
from trailtext.style import StyleLayer
from trailtext_workers.render.drawing.canvas import INK
from trailtext_workers.render.drawing.painter import reach
from trailtext_workers.render.drawing.shapes import LINE, POINT, SHELL, Shapes, extents
from trailtext_workers.render.drawing.text import Face, plain, shortened
from trailtext_workers.render.drawing.view import Box, Floats, View
from trailtext_workers.render.lettering.figures import Lines, detail_face, figures
from trailtext_workers.render.lettering.formats import distance
from trailtext_workers.render.lettering.labels import Group, Label, name_lines
from trailtext_workers.render.lettering.layout import UNITS
from trailtext_workers.render.lettering.legend import meaning
from trailtext_workers.render.lettering.trail_labels import miles_text, row_miles
from trailtext_workers.render.scene.emphasis import legible
from trailtext_workers.render.scene.expressions import evaluate, matches
from trailtext_workers.render.scene.plot import TINY_PX, Plot
from trailtext_workers.render.scene.subjects import MapSubject, is_destination

_DEFAULT_LIMIT = 6
_CROWD = 100
_WIDEST_DETAIL_PX = 380
_ARROW_INSET_PX = 26
_GRID_POINTS = 24
_SHARE_INSIDE = 0.8


class FeatureLabels:
    """Labels for one map. No hazard is named twice, in however many rows or layers it is."""

    def __init__(self, request: MapRequest, view: View, window: Box) -> None:
        self._request, self._view, self._window = request, view, window
        self._named: set[object] = set()

    def of_layer(self, plot: Plot) -> list[Group]:
        """One group for each style layer with text. Fewer hazards are named beside told ones,
        and in a crowd fewer still, since a name there could be taken for a neighbour's.
        """
        styles = [style for style in plot.record.style if "text-field" in style.layout]
        limits = [style.metadata.get("labels", _DEFAULT_LIMIT) for style in styles]
        if self._request.told and plot.record.role == "hazard":
            is_crowded = plot.features.count > _CROWD
            limits = [most // 3 if is_crowded else math.ceil(most / 2) for most in limits]
        pairs = zip(styles, limits, strict=True)
        return [Group(self._names(plot, style), most) for style, most in pairs if most]

    def is_in_view(self, subject: MapSubject) -> bool:
        return subject.covers_place or bool(self._window.holds(self.edge(subject))[0])

    def edge(self, subject: MapSubject) -> Floats:
        """The pixel of a hazard's point that is nearest to the place."""
        world = np.array([subject.edge.middle])
        world[:, 0] += round(self._view.x - world[0, 0])
        return self._view.pixels(world)

    def of_told(self, subject: MapSubject, plot: Plot) -> Iterator[Label]:
        """Choices, best first: beside a hazard in view, or else at an arrow that points to it."""
        row, language = subject.row, self._request.language
        name, lines = self._describe(plot, row)
        if not lines or (key := _key(plot, row, name)) in self._named:
            return
        self._named.add(key)
        shapes, detail = plot.trace, detail_face(lines[0][1])
        label = Label(lines, self.edge(subject), 8, name=name, is_told=True)
        parts = np.flatnonzero(shapes.rows == row)
        xy = shapes.of_row(row) if len(parts) else np.empty((0, 2))
        shown = xy[self._window.holds(xy)]
        middle = np.array([self._window.middle])
        if len(shown):
            for part in parts[np.argsort(-_spans(plot)[parts])][:2].tolist():
                if len(spots := _spots_inside(shapes, part, self._window, label.size)):
                    yield replace(label, anchors=spots, is_inside=True)
                if len(anchors := _anchors(shapes, part, self._window)):
                    yield replace(label, anchors=anchors, gap=_gap(plot, part), feature=xy)
            # It may reach every side of the window, and leave no room outside itself.
            yield replace(label, anchors=shown[[np.hypot(*(shown - middle).T).argmin()]])
        elif any(
            shapes.kinds[part] == SHELL and Path(shapes.part(part)).contains_point(middle[0])
            for part in parts.tolist()
        ):
            lines = [*lines, (say("map.label.everywhere", language), detail)]
            for y in (self._window.top + 110, self._window.bottom - 110):
                yield replace(label, lines=lines, anchors=np.array([[middle[0, 0], y]]), gap=0)
        else:
            miles = plot.features.numbers("distance_miles")[row]
            way = distance(subject.miles if np.isnan(miles) else miles, self._request)
            words = "map.label.not_a_route" if is_destination(plot.record) else "map.label.this_way"
            lines = [*lines, (say(words, language, distance=way), lines[0][1].sized(detail.size))]
            offset = label.anchors - middle
            room = self._window.grown(-_ARROW_INSET_PX)
            tip = middle + offset / np.abs(offset / (room.width / 2, room.height / 2)).max()
            yield replace(
                label, lines=lines, anchors=tip, gap=26, heading=offset[0] / np.hypot(*offset[0])
            )

    def _describe(self, plot: Plot, row: int) -> tuple[str, Lines]:
        """By the style's own text if it names the row, and otherwise by its legend."""
        features = plot.features
        shapes = features.shapes.where(features.shapes.rows == row)
        styles = [s for s in plot.record.style if matches(s.filter, features, shapes).any()]
        for style in styles:
            if "text-field" in style.layout:
                texts = np.broadcast_to(
                    evaluate(style.layout["text-field"], features, shapes), len(shapes)
                )
                if name := _text(texts[0]):
                    return name, name_lines(name, _face(style)) + figures(
                        plot, style, row, _face(style), self._request
                    )
        language = self._request.language
        keyed = next((s for s in styles if meaning(s, language)), None)
        title = meaning(keyed, language) if keyed else plain(pick(plot.record.title, language))
        painted = keyed.paint if keyed else {}
        color = next((value for key, value in painted.items() if key.endswith("-color")), INK)
        face = Face(30, legible(color), "Bold", 4)
        lines = name_lines(title, face, _WIDEST_DETAIL_PX)
        # A style with figures of its own, such as a fire's that lacks a name, gives them here.
        dated = next((s for s in styles if "observed" in s.metadata), None)
        if dated:
            return title, lines + figures(plot, dated, row, face, self._request)
        detail = detail_face(face)
        metadata = keyed.metadata if keyed else {}
        if ends := row_miles(plot, row):
            lines.append((miles_text(ends[0], ends[1], language), face.sized(26)))
        # The issuer's own words are left out where they only repeat the legend, in any language.
        said = " ".join([title, *metadata.get("legend", {}).values()]).casefold()
        for column in metadata.get("details", ["name"]):
            text = _text(features.column(column)[row])
            if text.casefold() not in said:
                lines.append((shortened(text, detail, _WIDEST_DETAIL_PX), detail))
        return title, lines

    def _names(self, plot: Plot, style: StyleLayer) -> Iterator[Label]:
        features, shapes = plot.features, plot.trace
        parts = np.flatnonzero(
            matches(style.filter, features, shapes) & self._window.meets(plot.shapes.boxes)
        )
        if not len(parts):
            return
        texts = np.broadcast_to(evaluate(style.layout["text-field"], features, shapes), len(shapes))
        keys = np.broadcast_to(
            evaluate(style.layout.get("symbol-sort-key", 0), features, shapes), len(shapes)
        )
        keys = keys if keys.dtype.kind in "if" else np.zeros(len(shapes))
        sizes = features.numbers(style.metadata.get("acres", ""))
        ranks = (-_spans(plot)[parts], -sizes[shapes.rows[parts]], keys[parts])
        # Beside the hazards that the reply tells of, the rest are named in smaller type.
        face = _face(style)
        face = face.sized(min(face.size, 26)) if self._request.told else face
        for part in parts[np.lexsort(ranks)].tolist():
            row, name = int(shapes.rows[part]), _text(texts[part])
            is_origin = shapes.kinds[part] == POINT and _is_origin(plot, row)
            key = _key(plot, row, "" if is_origin else name)
            if not name or key in self._named:
                continue
            if len(anchors := _anchors(shapes, part, self._window)):
                self._named.add(key)
                lines = name_lines(name, face) + (
                    [(say("map.label.origin", self._request.language), detail_face(face))]
                    if is_origin
                    else figures(plot, style, row, face, self._request)
                )
                yield Label(lines, anchors, _gap(plot, part), name=name, feature=shapes.of_row(row))


def _key(plot: Plot, row: int, name: str) -> object:
    return plot.features.column("id")[row] or (id(plot), row), name


def _is_origin(plot: Plot, row: int) -> bool:
    """Whether a row is the lone point of a hazard that another row gives an area."""
    shapes, hazard_id = plot.features.shapes, plot.features.column("id")[row]
    if not isinstance(hazard_id, str) or len(shapes.of_row(row)) > 1:
        return False
    same = plot.features.rows_with("id", hazard_id)[shapes.rows]
    return bool((shapes.kinds[same] == SHELL).any())


def _text(value: object) -> str:
    if value is None or value != value:
        return ""
    return plain(f"{value:g}" if isinstance(value, float) else value)


def _face(style: StyleLayer) -> Face:
    return Face(style.layout.get("text-size", 26), style.paint.get("text-color", INK), "Bold", 3.5)


def _spans(plot: Plot) -> Floats:
    """Within a row the name goes to its icon if it has one, else to its largest part."""
    return np.where(plot.shapes.kinds == POINT, TINY_PX / 2, extents(plot.shapes.boxes))


def _gap(plot: Plot, part: int) -> float:
    if plot.shapes.kinds[part] != POINT:
        widths: list[float] = [mark.style.paint.get("line-width", 1) for mark in plot.marks]
        return 7 + max(widths, default=1) / 2
    icons = [reach(mark.style) for mark in plot.marks if mark.style.type in ("circle", "symbol")]
    return max(icons, default=0) + 5


def _spots_inside(shapes: Shapes, part: int, window: Box, size: tuple[float, float]) -> Floats:
    """Where a label of this size lies mostly within an area, and so cannot be a neighbour's."""
    ring, half = shapes.part(part), np.array(size) / 2 * (_SHARE_INSIDE, 1)
    if shapes.kinds[part] != SHELL or (np.ptp(ring, axis=0) < 2 * half).any():
        return np.empty((0, 2))
    across, down = np.linspace(window[:2], window[2:], _GRID_POINTS).T
    spots = np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)
    polygon = shapely.Polygon(ring)
    shapely.prepare(polygon)
    return np.asarray(
        spots[shapely.contains(polygon, shapely.box(*(spots - half).T, *(spots + half).T))]
    )


def _anchors(shapes: Shapes, part: int, window: Box) -> Floats:
    xy = shapes.part(part)
    xy = xy.compress(window.holds(xy), axis=0)
    if len(xy) <= 1 or shapes.kinds[part] == LINE:
        return xy[len(xy) // 2 : len(xy) // 2 + 1]
    return np.asarray(xy[(xy @ UNITS.T).argmax(axis=0)])
