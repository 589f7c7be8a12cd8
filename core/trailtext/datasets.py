"""The argument types that the dataset tools share."""

import contextlib
import json
from typing import Annotated, Any, TypeAlias

from pydantic import AliasChoices, BeforeValidator, Field, StringConstraints

DatasetId: TypeAlias = Annotated[
    str,
    Field(
        max_length=100,
        validation_alias=AliasChoices("datasetId", "dataset_id", "dataset", "layerId", "id"),
        description="A datasetId or layerId from a receipt.",
    ),
]
Column: TypeAlias = Annotated[str, StringConstraints(min_length=1, max_length=100)]


def _unpacked(given: Any) -> Any:
    """An object or a list sometimes comes as a string of JSON."""
    if isinstance(given, str) and given.lstrip().startswith(("[", "{")):
        with contextlib.suppress(ValueError):
            return json.loads(given)
    return given


def _listed(given: Any) -> Any:
    given = _unpacked(given)
    return given if isinstance(given, list) else [given]


def _lowered(given: Any) -> Any:
    return given.strip().lower() if isinstance(given, str) else given


ONE_OR_MANY = BeforeValidator(_listed)
ANY_CASE = BeforeValidator(_lowered)
