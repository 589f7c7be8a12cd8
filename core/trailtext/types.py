"""Domain aliases and unit factors."""

from typing import Any, Literal, TypeAlias

BBox: TypeAlias = tuple[float, float, float, float]
"""West, south, east, north in EPSG:4326. West exceeds east across the antimeridian."""

Span: TypeAlias = tuple[int, int]
"""Where part of a text starts and ends, as for a slice."""

Json: TypeAlias = dict[str, Any]
Language: TypeAlias = str
"""The name of a folder under `trailtext/locales`, such as "es"."""

Units: TypeAlias = Literal["mi", "km"]
Device: TypeAlias = Literal["phone", "satellite"]
Heading: TypeAlias = Literal["northbound", "southbound"]
"""Direction of travel on a trail: northbound is towards higher miles."""

METRES_PER_MILE = 1609.344
KM_PER_MILE = METRES_PER_MILE / 1000
ACRES_PER_HECTARE = 2.47105
