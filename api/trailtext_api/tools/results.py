"""What a tool hands back: small, free of geometry, and never mistaking an outage for nothing."""

import json

from trailtext.locales.clock import clock
from trailtext.queries.base import present
from trailtext.records.job import Failure
from trailtext.records.layer import Layer
from trailtext.types import Json

MAX_BYTES = 1900
"""Under 2 kB, however it is spaced."""


def receipt(layer: Layer) -> Json:
    """Only `queued` has a count."""
    zone = layer.place.timezone if layer.place else "UTC"
    head = {"status": layer.status, "layerId": layer.id}
    place = layer.place and layer.place.name
    if layer.status == "fetching":
        return head | {"note": "Still loading. The ID works: measure or draw as usual."}
    if layer.status != "queued":
        return head | present(place=place, note=layer.note, choices=layer.choices)
    if layer.role == "data":
        head = {"status": layer.status, "datasetId": layer.id}
    return (
        head
        | present(
            **{"rowCount" if layer.role == "data" else "featureCount": layer.feature_count},
            columns=layer.columns if layer.role == "data" else None,
            place=place,
            withinMiles=layer.radius_miles and _tidy(layer.radius_miles),
            asOf=layer.checked_at and clock(layer.checked_at, zone),
            stale=layer.stale,
            couldNotCheck=[gap.title["en"] for gap in layer.missing],
            note=layer.note,
            sample=layer.sample,
        )
        | layer.details.model_dump(mode="json")
    )


def failed(failure: Failure) -> Json:
    return present(**failure.model_dump(exclude={"for_sender"}))


def dumps(result: Json) -> str:
    return json.dumps(result, separators=(",", ":"), ensure_ascii=False)


def fit(result: Json) -> Json:
    """Shorten the largest values until the result is small enough, and say what was left out."""
    result = dict(result)
    left_out: dict[str, int] = {}
    while len(json.dumps(result)) > MAX_BYTES:
        name = max(result, key=lambda key: len(json.dumps(result[key])))
        value = result[name]
        if isinstance(value, list) and value:
            result[name] = value[:-1]
            left_out[name] = left_out.get(name, 0) + 1
        elif isinstance(value, str) and len(value) > 40:
            result[name] = value[: len(value) // 2] + "..."
        else:
            del result[name]
            left_out[name] = 1
        result["leftOut"] = left_out
    return result


def _tidy(number: float) -> float:
    return int(number) if number == int(number) else number
