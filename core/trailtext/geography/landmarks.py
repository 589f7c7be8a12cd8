"""Real places on and near the PCT, in trail order."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Landmark:
    name: str
    state: str
    kind: str
    """town, stop (a resort or store), pass, trailhead, junction, terminus, peak or lake."""
    lat: float
    lon: float
    mile: float | None
    """Approximate and northbound. For a place off the trail, that of the nearest trail point."""
    on_trail: bool
    road: str | None
    """The highway that crosses the trail here."""
    source: str
    precision_m: int
    aliases: tuple[str, ...] = ()


@cache
def landmarks() -> tuple[Landmark, ...]:
    table = files("trailtext.geography").joinpath("data/pct_places.csv").read_text(encoding="utf-8")
    return tuple(
        Landmark(
            name=row["name"],
            state=row["state"],
            kind=row["kind"],
            lat=float(row["lat"]),
            lon=float(row["lon"]),
            mile=float(row["mile"]) if row["mile"] else None,
            on_trail=row["on_trail"] == "yes",
            road=row["road"] or None,
            source=row["source"],
            precision_m=int(row["precision_m"]),
            aliases=tuple(filter(None, row["aliases"].split(";"))),
        )
        for row in csv.DictReader(table.splitlines())
    )
