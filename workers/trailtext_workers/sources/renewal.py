"""Keeping a closure layer in step with the operator, who may add or end a closure at any time."""

import contextlib

from trailtext.errors import NotCovered, Pending, TrailtextError
from trailtext.hazards import CLOSURE
from trailtext.records.layer import Layer
from trailtext.types import Json
from trailtext_workers.analysis.nearby import within
from trailtext_workers.context import Context
from trailtext_workers.feeds.entered import entered_closures
from trailtext_workers.layers import store
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import rebuild
from trailtext_workers.sources.by_kind import retrieve_at

_DEFAULT_RADIUS_MILES = 30


def current_layers(context: Context) -> list[Layer]:
    """The layers in view, with any closure layer that has fallen behind cut again."""
    layers = context.layers()
    for index, layer in enumerate(layers):
        if layer.source == CLOSURE.source and layer.place and layer.status != "fetching":
            # If it cannot be renewed, it is still what was known at the time that it shows.
            with contextlib.suppress(TrailtextError, Pending):
                layers[index] = _renewed(context, layer, rebuild(context, layer.place))
    return layers


def _renewed(context: Context, layer: Layer, located: Located) -> Layer:
    asked_miles = layer.arguments.get("radiusMiles", _DEFAULT_RADIUS_MILES)
    radius_miles = layer.radius_miles or asked_miles
    entered = entered_closures(context)
    in_force = set() if entered is None else set(within(entered, located, radius_miles)["id"])
    if in_force == _entered_in(context, layer):
        return layer
    try:
        return store(context, layer, retrieve_at(context, CLOSURE.tool, located, radius_miles))
    except TrailtextError as gap:
        status = "not_covered" if isinstance(gap, NotCovered) else "unavailable"
        fields: Json = {"status": status, "note": str(gap), "feature_count": None, "missing": []}
        return context.runtime.tables.layers.set(layer.key, **fields) or layer


def _entered_in(context: Context, layer: Layer) -> set[str]:
    if layer.status != "queued" or not layer.feature_count:
        return set()
    rows = context.features(layer)
    return set(rows.loc[rows["_entered"].notna(), "id"]) if "_entered" in rows else set()
