"""Which layers are in view: the stack, over the last map's unless the place has changed."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from trailtext.records.conversation import Conversation
from trailtext.records.layer import Layer
from trailtext.records.map import Map
from trailtext.records.place import Place
from trailtext.runtime import Runtime
from trailtext.stores.commands import execute
from trailtext.types import BBox

_SAME_DEGREES = 0.03
"""About two miles: a town and its coordinates are one place."""
_MILES_PER_DEGREE = 45
"""Of longitude at the 49th parallel. It errs towards keeping layers."""


@dataclass(frozen=True)
class LayersInView:
    conversation: Conversation
    last_map: Map | None
    stack: list[Layer]
    """Everything undrawn, which a map drains."""
    drawn: list[Layer]
    """The last map's layers."""

    @cached_property
    def layers(self) -> list[Layer]:
        """What a map would draw and the measuring tools read, bottom first."""
        layers = self.drawn
        # A turn that was answered in words alone leaves layers undrawn. They count as a map's do.
        for _, turn_layers in itertools.groupby(self.stack, key=lambda layer: layer.turn_id):
            layers = combine(layers, list(turn_layers))
        return layers

    @property
    def ids(self) -> list[str]:
        return [layer.id for layer in self.layers]

    def under(self, layer: Layer) -> Self:
        """With a layer pushed. One whose call is run again after a crash is there already."""
        stack = {each.id: each for each in [layer, *self.stack]}.values()
        return replace(self, stack=sorted(stack, key=lambda each: each.order))


def read_view(runtime: Runtime, scope: str) -> LayersInView:
    conversations, stacks = runtime.tables.conversations, runtime.stacks
    text, stack = execute(runtime.redis, [conversations.reading(scope), stacks.reading(scope)])
    conversation = conversations.parse(text) if text else Conversation(id=scope, scope=scope)
    map_id = conversation.last_map_id
    last_map = runtime.tables.maps.get(map_id) if map_id else None
    drawn = stacks.named(scope, last_map.request.layer_ids) if last_map else []
    return LayersInView(conversation, last_map, stacks.parsed(stack), drawn)


def combine(old: Sequence[Layer], new: Sequence[Layer]) -> list[Layer]:
    """Lay new layers over old. A new place starts clean, and a repeat replaces its original."""
    fresh = [
        layer
        for index, layer in enumerate(new)
        if not any(_repeats(layer, later) for later in new[index + 1 :])
    ]
    if any(_is_elsewhere(layer, old) for layer in fresh):
        return fresh
    kept = [layer for layer in old if not any(_renews(layer, later) for later in fresh)]
    return kept + fresh


def focus(layers: Sequence[Layer]) -> Place | None:
    """The most specific place, or None if the layers are about places apart."""
    placed = [layer for layer in layers if layer.place and layer.role != "data"]
    places = [layer.place for layer in placed if layer.place]
    if not places:
        return None
    smallest = min(reversed(places), key=lambda place: _size(place.bbox))
    together = all(_overlap(smallest.bbox, _searched(layer, 30)) for layer in placed)
    return smallest if together else None


def final_dataset(layers: Sequence[Layer]) -> Layer | None:
    """The newest dataset that can be drawn. Those that led up to it would only clutter a map."""
    for layer in sorted(layers, key=lambda layer: -layer.order):
        # An earlier step is not what was asked for, and "none within 30 mi" would be untrue of it.
        if layer.role == "data" and (layer.status != "queued" or not layer.feature_count):
            return None
        if layer.role == "data" and layer.style:
            return layer
    return None


def _repeats(earlier: Layer, later: Layer) -> bool:
    if earlier.source != later.source or earlier.role == "data":
        return False
    if earlier.status != "queued":
        return earlier.place is None or later.place is None or _same(earlier.place, later.place)
    return later.status == "queued" and (
        earlier.arguments == later.arguments
        or bool(earlier.place and later.place and _same(earlier.place, later.place))
    )


def _renews(old: Layer, new: Layer) -> bool:
    return (
        old.source == new.source
        and old.role != "data"
        and (new.status == "queued" or old.status != "queued")
    )


def _is_elsewhere(layer: Layer, old: Sequence[Layer]) -> bool:
    placed = [earlier for earlier in old if earlier.place]
    place = layer.place
    if not placed or (layer.role == "data" and place is None):
        return False
    if place is None:
        # A name that could not be resolved is a new place, unless it is one we have seen.
        location = layer.arguments.get("location")
        known = {earlier.arguments.get("location") for earlier in old}
        known |= {earlier.place.name for earlier in old if earlier.place}
        return location is not None and location not in known
    if place.kind == "layer" or layer.role in ("trail", "base", "data"):
        return not any(_overlap(place.bbox, _searched(earlier, 30)) for earlier in placed)
    return not any(earlier.place and _same(earlier.place, place) for earlier in placed)


def _same(one: Place, other: Place) -> bool:
    offsets = (abs(a - b) for a, b in zip(one.bbox, other.bbox, strict=True))
    return one.name == other.name or max(offsets) < _SAME_DEGREES


def _searched(layer: Layer, least_miles: float) -> BBox:
    west, south, east, north = layer.place.bbox if layer.place else (-180, -90, 180, 90)
    pad = max(layer.radius_miles or 0, least_miles) / _MILES_PER_DEGREE
    return west - pad, south - pad, east + pad, north + pad


def _overlap(one: BBox, other: BBox) -> bool:
    """Longitudes are compared round the circle, for boxes across the antimeridian."""
    if one[1] > other[3] or other[1] > one[3]:
        return False
    return any((b[0] - a[0]) % 360 <= (a[2] - a[0]) % 360 for a, b in ((one, other), (other, one)))


def _size(bbox: BBox) -> float:
    return (bbox[2] - bbox[0]) % 360 + bbox[3] - bbox[1]
