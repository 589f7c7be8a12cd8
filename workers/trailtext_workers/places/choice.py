"""Which of several places is meant: the one the conversation is about, else the obvious one."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import Ambiguous
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places.coverage import MILES_PER_DEGREE

Anchors = Callable[[], Iterable[BaseGeometry]]
"""Gives the shapes of what the conversation has been about, the most telling first."""

_MOST_CHOICES = 4
_REACH_MILES = 400
_OVERRULING_MILES = 60
"""How near a small place must be to be taken over a much better known one."""
_DOMINANCE = 3


def choose(entries: Sequence[Entry], anchors: Anchors) -> Entry:
    if len(entries) == 1:
        return entries[0]
    ranked = sorted(entries, key=lambda entry: -entry.weight)
    first, second = ranked[:2]
    dominant = first.weight > _DOMINANCE and first.weight >= _DOMINANCE * second.weight
    if dominant and first.outline:
        return first
    shapes = [entry.shape for entry in ranked]
    settled = nearest_to(anchors, shapes, _OVERRULING_MILES if dominant else _REACH_MILES)
    if settled is not None or dominant:
        return ranked[settled or 0]
    if (anchor := next(iter(anchors()), None)) is not None:
        ranked = [ranked[number] for number in _miles(anchor, shapes).argsort(kind="stable")]
    choices = [f"{e.label} ({e.detail})" if e.detail else e.label for e in ranked[:_MOST_CHOICES]]
    advice = "Ask which is meant"
    if len(ranked) > _MOST_CHOICES:
        advice += ", or for its state, a nearby town or coordinates"
    raise Ambiguous(f"{len(ranked)} places go by that name. {advice}.", choices)


def nearest_to(
    anchors: Anchors, shapes: Sequence[BaseGeometry], reach_miles: float = _REACH_MILES
) -> int | None:
    """The index of the shape that is clearly nearest to the first anchor that has one."""
    for anchor in anchors():
        miles = _miles(anchor, shapes)
        best, runner_up = np.sort(miles)[:2]
        if best == 0 < runner_up or (best <= reach_miles and runner_up >= 2 * best + 10):
            return int(miles.argmin())
    return None


def _miles(anchor: BaseGeometry, shapes: Sequence[BaseGeometry]) -> np.ndarray:
    """Rough, which is enough to tell near from far."""
    _, south, _, north = anchor.bounds
    scale = np.array([np.cos(np.radians((south + north) / 2)), 1]) * MILES_PER_DEGREE
    flat = shapely.transform(np.array([anchor, *shapes], dtype=object), lambda xy: xy * scale)
    return np.asarray(shapely.distance(flat[0], flat[1:]))
