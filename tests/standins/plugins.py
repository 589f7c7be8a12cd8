"""Plug-ins as `pip install` leaves them, and a made-up avalanche.org."""

import tomllib
from pathlib import Path

from tests.standins.arcgis import feature
from tests.standins.hazards import ago, box

EXAMPLE = Path(__file__).parents[2] / "examples" / "avalanche"
AVALANCHE_URL = "https://api.avalanche.org/v2/public/products/map-layer"
_DANGERS = {-1: "no rating", 1: "low", 2: "moderate", 3: "considerable", 4: "high", 5: "extreme"}


def install(folder, pyproject, code):
    """Lay a one-module package out in a folder, which is then to be put on the path."""
    project = tomllib.loads(pyproject)["project"]
    module = project["name"].replace("-", "_")
    info = folder / f"{module}-{project['version']}.dist-info"
    info.mkdir(parents=True)
    (folder / f"{module}.py").write_text(code)
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    lines = (
        line
        for group, entries in project["entry-points"].items()
        for line in (f"[{group}]", *(f"{name} = {target}" for name, target in entries.items()))
    )
    (info / "entry_points.txt").write_text("\n".join(lines))
    return folder


def example_files():
    return [(EXAMPLE / name).read_text() for name in ("pyproject.toml", "trailtext_avalanche.py")]


def zone(lon, lat, level, *, name="Made-up Pass", number=1, miles=8, ends_in_h=10, **fields):
    """In the shape that avalanche.org documents. No real reply was available."""
    properties = {
        "name": name,
        "center": "Made-up Avalanche Center",
        "center_id": "MUAC",
        "timezone": "America/Los_Angeles",
        "link": "https://example.org/forecast",
        "danger": _DANGERS[level],
        "danger_level": level,
        "start_date": None if level < 0 else f"{ago(2):%FT%T}",
        "end_date": None if level < 0 else f"{ago(-ends_in_h):%FT%T}",
        "off_season": False,
        "warning": {"product": None},
    }
    return feature("Polygon", box(lon, lat, miles), properties | fields) | {"id": number}


def serve_zones(mirror, *zones):
    mirror.serve(AVALANCHE_URL, {"type": "FeatureCollection", "features": list(zones)})
