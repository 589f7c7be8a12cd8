"""What every source returns, so that nothing downstream asks who made it."""

from dataclasses import dataclass, field
from datetime import datetime

import pandas as pd

from trailtext.records.gap import Gap
from trailtext.records.layer import Details, Role
from trailtext.records.place import Place
from trailtext.style import Style, Words

SHARED = 32
"""How many trail frames a worker keeps ready for the next sender who needs the same."""


@dataclass(frozen=True)
class Retrieved:
    """A source that has nothing to return raises instead: `Unavailable`, `NotCovered` and so on.

    A layer's frame is in EPSG:4326 with `id`, `name`, `kind` and `observed_at`. A hazard's adds
    `distance_miles` and any of `acres`, `contained`, `mapped`, `discovered_at`, `status`,
    `issuer` and `ends_at`, which the measuring tools pass on. Other fields are as in `Layer`.
    """

    frame: pd.DataFrame | None
    feature_count: int | None = None
    """If it is not the number of rows."""
    place: Place | None = None
    radius_miles: float | None = None
    checked_at: datetime | None = None
    stale: bool = False
    missing: list[Gap] = field(default_factory=list)
    note: str | None = None
    details: Details = field(default_factory=Details)

    # Each of these replaces the source's own.
    title: Words | None = None
    credit: str | None = None
    role: Role | None = None
    style: Style | None = None
