"""Layers for maps of what the operator has not saved yet. No answer ever reads them."""

import uuid
from dataclasses import replace

import numpy as np

from trailtext.sources.base import Source
from trailtext.sources.trail import Trail as TrailSource
from trailtext_workers import layers
from trailtext_workers.context import Context
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.sources.trail import trail_rows

_STEPS_MILES = (0.5, 1, 5, 10, 50)
_MOST_MILE_LABELS = 200


def preview_layer(context: Context, source: type[Source], found: Retrieved) -> str:
    """Store a layer that is on no stack, and give its ID."""
    task_id, scope = str(uuid.uuid4()), context.scope
    order = context.runtime.stacks.number(scope, task_id)
    layer = source.blank_layer(order, task_id, scope=scope, sample=context.settings.sample)
    context.runtime.tables.layers.create(layer)
    return layers.store(context, layer, found).id


def trail_layer(context: Context, trail: Trail) -> str:
    """With the miles that answers will use, whether or not the trail has markers."""
    first, last = trail.first_mile, trail.last_mile
    fitting = (step for step in _STEPS_MILES if last - first <= step * _MOST_MILE_LABELS)
    step = next(fitting, (last - first) / _MOST_MILE_LABELS)
    miles = np.arange(np.ceil(first / step), np.floor(last / step) + 1) * step
    markers = np.reshape([(mile, *trail.point_at(mile).coords[0]) for mile in miles], (-1, 3))
    rows = trail_rows(replace(trail, markers=markers))
    found = Retrieved(rows, feature_count=1, title={"en": trail.name}, credit=trail.credit)
    return preview_layer(context, TrailSource, found)
