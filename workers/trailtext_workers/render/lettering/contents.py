"""What lies where in the picture, in words, for a reader who cannot see it."""

from collections.abc import Sequence

import numpy as np

from trailtext.locales import say
from trailtext.types import Language
from trailtext_workers.render.drawing.view import SIZE, Box, Floats, Ints, Tilt
from trailtext_workers.render.lettering.labels import LESSER_PINS
from trailtext_workers.render.lettering.legend import meaning
from trailtext_workers.render.lettering.placement import Placed
from trailtext_workers.render.scene.plot import Mark

_PARTS = [
    *("top_left", "top", "top_right"),
    *("left", "center", "right"),
    *("bottom_left", "bottom", "bottom_right"),
]
_MOST_EACH = 6
_SAMPLES = 200


def contents(
    placed: Sequence[Placed],
    marks: Sequence[Mark],
    window: Box,
    tilt: Tilt | None,
    language: Language,
) -> dict[str, list[str]]:
    """For each ninth of the picture: named features, kinds of thing, then miles and towns."""
    found: list[list[str]] = [[] for _ in _PARTS]
    lesser = [item for item in placed if item.label.pin in LESSER_PINS]
    for item in placed:
        if item.label.pin not in LESSER_PINS:
            found[_ninths(item.label.anchors.mean(axis=0)[None])[0]].append(item.label.name)
    for mark in marks:
        if text := meaning(mark.style, language):
            xy = mark.shapes.xy[:: 1 + len(mark.shapes.xy) // _SAMPLES]
            xy = tilt(xy) if tilt else xy
            for ninth in set(_ninths(xy[window.holds(xy)]).tolist()):
                found[ninth].append(text)
    for item in lesser:
        found[_ninths(item.label.anchors)[0]].append(item.label.name)
    named = zip((say(f"map.part.{part}", language) for part in _PARTS), found, strict=True)
    return {part: list(dict.fromkeys(names))[:_MOST_EACH] for part, names in named if names}


def _ninths(xy: Floats) -> Ints:
    across, down = (xy * 3 / SIZE).clip(0, 2).astype(np.intp).T
    return np.asarray(3 * down + across)
