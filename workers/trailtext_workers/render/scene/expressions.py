"""Style-spec filters and sort keys, worked out for all of a layer's parts at once."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trailtext.errors import Misconfigured
from trailtext.records.layer import Layer
from trailtext_workers.render.drawing.shapes import HOLE, POINT, Shapes
from trailtext_workers.render.drawing.view import Mask
from trailtext_workers.render.scene.features import Features

_GEOMETRY_TYPES = np.array([None, "Point", "LineString", "Polygon", "Polygon"], dtype=object)
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def matches(expression: list[Any] | None, features: Features, shapes: Shapes) -> Mask:
    """Which parts pass a filter. A null equals only null, and is neither more nor less."""
    if expression is None:
        return np.ones(len(shapes), dtype=bool)
    key = repr(expression)
    if key not in features.passes:
        # Worked out once for every row, as each kind of part if the filter asks about that.
        kinds = np.arange(POINT, HOLE + 1 if "geometry-type" in key else POINT + 1)
        rows = np.tile(np.arange(features.count), len(kinds))
        every = Shapes(np.empty((0, 2)), np.ones_like(rows), kinds.repeat(features.count), rows)
        features.passes[key] = _passing(expression, features, every).reshape(
            len(kinds), features.count
        )
    table = features.passes[key]
    return (
        table[shapes.kinds - POINT, shapes.rows] if len(table) > 1 else table[0].take(shapes.rows)
    )


def _passing(expression: Any, features: Features, shapes: Shapes) -> Mask:
    passed = np.asarray(evaluate(expression, features, shapes), dtype=bool)
    return passed if passed.ndim else np.full(len(shapes), passed)


def flagged(record: Layer, flag: str, features: Features, shapes: Shapes) -> Mask:
    """Which parts pass the filter of a style layer whose metadata has a flag, such as `minor`."""
    found = np.zeros(len(shapes), dtype=bool)
    for style in record.style:
        if style.metadata.get(flag):
            found |= matches(style.filter, features, shapes)
    return found


def evaluate(expression: Any, features: Features, shapes: Shapes) -> Any:
    """A literal, or an array with a value for each part."""

    def value(inner: Any) -> Any:
        return evaluate(inner, features, shapes)

    def passes(inner: Any) -> Mask:
        return _passing(inner, features, shapes)

    match expression:
        case ["get", str(column)]:
            return features.column(column)[shapes.rows]
        case ["geometry-type"]:
            return _GEOMETRY_TYPES[shapes.kinds]
        case ["literal", literal]:
            return literal
        case ["has", str(column)]:
            return ~_null(value(["get", column]))
        case ["!", inner]:
            return ~passes(inner)
        case ["all", *inners]:
            return np.all([passes(inner) for inner in inners], axis=0)
        case ["any", *inners]:
            return np.any([passes(inner) for inner in inners], axis=0)
        # The two commonest tests, without comparing a string for every part.
        case ["==", ["get", str(column)], str(text)]:
            return features.rows_with(column, text)[shapes.rows]
        case ["==", ["geometry-type"], str(name)]:
            return _equal(_GEOMETRY_TYPES, name)[shapes.kinds]
        case ["==", left, right]:
            return _equal(value(left), value(right))
        case ["!=", left, right]:
            return ~_equal(value(left), value(right))
        case ["in", needle, ["literal", [*choices]]]:
            values = value(needle)
            return np.any([_equal(values, choice) for choice in choices], axis=0)
        case ["in", needle, haystack]:
            return _each(operator.contains, value(haystack), value(needle))
        case ["-", inner]:
            values = np.asarray(value(inner))
            return np.full(values.shape, np.nan) if values.dtype == object else -values
        case [str(sign), left, right] if sign in _ORDERS:
            a, b = np.asarray(value(left)), np.asarray(value(right))
            numbers = a.dtype.kind in "if" and b.dtype.kind in "if"
            return _ORDERS[sign](a, b) if numbers else _each(_ORDERS[sign], a, b)
        case [*_]:
            raise Misconfigured(f"A style uses an expression that maps cannot draw: {expression}.")
    return expression


def _null(values: NDArray[Any]) -> Mask:
    return np.asarray(
        np.equal(values, np.array(None)) if values.dtype == object else np.isnan(values)
    )


def _equal(left: Any, right: Any) -> Mask:
    if right is None:
        return _null(np.asarray(left))
    return np.asarray(left == right)


def _each(test: Callable[[Any, Any], Any], left: Any, right: Any) -> Mask:
    def passes(a: Any, b: Any) -> bool:
        try:
            return bool(test(a, b))
        except TypeError:
            return False

    return np.asarray(np.frompyfunc(passes, 2, 1)(left, right), dtype=bool)
