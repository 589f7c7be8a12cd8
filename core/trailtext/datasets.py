"""What the dataset tools share: the types of their arguments, and the style of their results."""

import contextlib
import json
from typing import Annotated, Any, TypeAlias

from pydantic import AliasChoices, BeforeValidator, Field, StringConstraints

from trailtext.records.layer import Layer
from trailtext.style import Style, StyleLayer, Words

LAST = "last"
"""Names the newest dataset in view, so that a whole chain of calls fits in one batch."""
REFERENCE = 'An ID from a receipt, a source\'s name for its newest ("chargers"), or "last".'

DatasetId: TypeAlias = Annotated[
    str,
    Field(
        max_length=100,
        validation_alias=AliasChoices("datasetId", "dataset_id", "dataset", "layerId", "id"),
        description=REFERENCE,
    ),
]
Column: TypeAlias = Annotated[str, StringConstraints(min_length=1, max_length=100)]


def _listed(given: Any) -> Any:
    """A list sometimes comes as a string of JSON, or as its only item."""
    if isinstance(given, str) and given.lstrip().startswith(("[", "{")):
        with contextlib.suppress(ValueError):
            given = json.loads(given)
    return given if isinstance(given, list) else [given]


def _lowered(given: Any) -> Any:
    return given.strip().lower() if isinstance(given, str) else given


ONE_OR_MANY = BeforeValidator(_listed)
ANY_CASE = BeforeValidator(_lowered)


def inputs_of(layer: Layer) -> list[str]:
    """The IDs of the datasets that one was made from. A join's left comes first."""
    return (layer.details.inputs or []) if layer.role == "data" else []


def marked(title: Words, color: str = "#0b57d0") -> Style:
    """A style for rows of any shape. The first few are named."""
    legend = {"legend": title}
    is_point = ["==", ["geometry-type"], "Point"]
    return [
        StyleLayer(
            id="data-area",
            type="fill",
            paint={"fill-color": color, "fill-opacity": 0.25},
            metadata=legend,
        ),
        StyleLayer(
            id="data-line",
            type="line",
            paint={"line-color": color, "line-width": 3},
            metadata=legend,
        ),
        StyleLayer(
            id="data-point",
            type="circle",
            filter=is_point,
            paint={
                "circle-color": color,
                "circle-radius": 11,
                "circle-stroke-color": "#ffffff",
                "circle-stroke-width": 3,
            },
            metadata=legend,
        ),
        StyleLayer(
            id="data-name",
            type="symbol",
            layout={"text-field": ["get", "name"], "text-size": 28},
            paint={"text-color": color},
        ),
    ]
