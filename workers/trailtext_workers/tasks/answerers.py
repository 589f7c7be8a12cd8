"""The function that answers each query."""

from collections.abc import Callable
from typing import Any

from trailtext.queries.base import Finding
from trailtext_workers.context import Context
from trailtext_workers.queries import (
    air_quality,
    closure_shape,
    export,
    fire,
    forecast,
    logs,
    place_check,
    places,
    proximity,
    towns,
    trail_upload,
    watches,
)
from trailtext_workers.watches import notices

ANSWERERS: dict[str, Callable[[Any, Context], Finding]] = {
    "measure_proximity": proximity.answer,
    "nearest_towns": towns.answer,
    "describe_fire": fire.answer,
    "add_trail": trail_upload.answer,
    "check_place": place_check.answer,
    "find_places": places.answer,
    "get_forecast": forecast.answer,
    "get_air_quality": air_quality.answer,
    "shape_closure": closure_shape.answer,
    "export_dataset": export.answer,
    "convert_layer": export.answer,
    "start_watch": watches.start,
    "list_watches": watches.listing,
    "stop_watch": watches.stop,
    "find_audience": notices.find_audience,
    "count_logs": logs.count,
    "top_log_causes": logs.top_causes,
}
