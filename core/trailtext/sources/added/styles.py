"""The style of an operator's source: a default, and a check that maps can draw their own."""

import re
from collections.abc import Callable, Set
from typing import Any

from trailtext.style import Style, StyleLayer, Words

_SYMBOLS = ("hexagon", "star", "wedge", "pentagon", "square")
_COLORS = ("#00798c", "#8c510a", "#2e7d32", "#1f5fd1", "#b5338a", "#4d4d4d")
"""None is a built-in hazard's. Five symbols and six colours make thirty different pairs."""
_COLOR = re.compile(r"#[0-9a-fA-F]{6}")
_PAINT = {
    "fill": "fill-color fill-opacity fill-pattern",
    "line": "line-color line-width line-opacity line-dasharray",
    "circle": "circle-color circle-radius circle-opacity circle-stroke-color circle-stroke-width",
    "symbol": "icon-color text-color",
}
_LAYOUT = {"symbol": "icon-image icon-size text-field text-size symbol-sort-key"}
_CHOICES = {
    "fill-pattern": ("hatch", "crosshatch", "dots"),
    "icon-image": (
        "triangle",
        "square",
        "diamond",
        "cross",
        "hexagon",
        "pentagon",
        "star",
        "wedge",
    ),
}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")


def default_style(title: Words, number: int) -> Style:
    """`number` is the source's position in its file, which gives it a look of its own."""
    symbol, color = _SYMBOLS[number % len(_SYMBOLS)], _COLORS[number % len(_COLORS)]
    legend = {"legend": title}
    return [
        StyleLayer(
            id="area",
            type="fill",
            paint={"fill-color": color, "fill-opacity": 0.2},
            metadata=legend,
        ),
        StyleLayer(
            id="line", type="line", paint={"line-color": color, "line-width": 3}, metadata=legend
        ),
        StyleLayer(
            id="point",
            type="symbol",
            layout={"icon-image": symbol, "icon-size": 1.15},
            paint={"icon-color": color},
            metadata=legend,
        ),
    ]


def check_style(style: Style, columns: Set[str]) -> None:
    """Raises `ValueError` now, rather than have a mistake spoil someone's map later."""
    for number, layer in enumerate(style, 1):
        try:
            _check_layer(layer, columns)
        except ValueError as fault:
            raise ValueError(f"style.{number}.{fault}") from None


def _check_layer(layer: StyleLayer, columns: Set[str]) -> None:
    if layer.type == "raster":
        raise ValueError("type: must be fill, line, circle or symbol")
    for group, given, known in (("paint", layer.paint, _PAINT), ("layout", layer.layout, _LAYOUT)):
        allowed = known.get(layer.type, "").split()
        for name, value in given.items():
            if name not in allowed:
                raise ValueError(
                    f"{group}.{name}: a {layer.type} takes {', '.join(allowed) or 'none'}"
                )
            is_valid, wanted = _rule(name, columns)
            if not is_valid(value):
                raise ValueError(f"{group}.{name}: must be {wanted}")
    if layer.filter is not None:
        _check_expression(layer.filter, columns)
    words = layer.metadata.get("legend", {"en": ""})
    if not (
        isinstance(words, dict) and "en" in words and all(type(w) is str for w in words.values())
    ):
        raise ValueError('metadata.legend: must be like { en = "Quake", es = "Sismo" }')


def _rule(name: str, columns: Set[str]) -> tuple[Callable[[Any], bool], str]:
    """A property's test, and what it wants in words."""
    if name in _CHOICES:
        return _CHOICES[name].__contains__, f"one of {', '.join(_CHOICES[name])}"
    if name.endswith("-color"):
        return lambda value: bool(_COLOR.fullmatch(str(value))), 'a colour such as "#00798c"'
    if name.endswith("-opacity"):
        return lambda value: _is_size(value) and value <= 1, "a number from 0 to 1"
    if name == "line-dasharray":
        return (
            lambda value: isinstance(value, list) and all(map(_is_size, value)) and sum(value) > 0,
            "a list of lengths, such as [3, 2]",
        )
    if name in ("text-field", "symbol-sort-key"):
        forms: list[list[Any]] = [["get", column] for column in columns]
        forms += [["-", form] for form in forms if name == "symbol-sort-key"]
        return forms.__contains__, f'["get", COLUMN] with one of {", ".join(sorted(columns))}'
    return _is_size, "a number from 0 to 200"


def _is_size(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 200


def _check_expression(expression: Any, columns: Set[str]) -> None:
    match expression:
        case ["get" | "has", str(column)]:
            if column not in columns:
                raise ValueError(f"filter: add {column} to fields.keep")
        case ["geometry-type"] | ["literal", _]:
            pass
        case ["all" | "any", _, *_] | ["!", _]:
            for inner in expression[1:]:
                _check_expression(inner, columns)
        case [sign, left, right] if sign in _COMPARISONS:
            # A bare name would be compared as text, and silently match nothing.
            if not (isinstance(left, list) or isinstance(right, list)):
                raise ValueError(f'filter: name a column as ["get", "{left}"]')
            _check_expression(left, columns)
            _check_expression(right, columns)
        case list() | dict():
            raise ValueError(f"filter: maps cannot draw {expression}")
