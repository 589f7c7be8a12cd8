"""Programs that were written against release d8e5c6a keep working."""

import importlib.util
import json
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from tests.release import interface
from tests.standins import hazards
from tests.standins.arcgis import ArcGISLayer, feature
from tests.workers.sources.desk import desk  # noqa: F401
from trailtext.locales import LANGUAGES
from trailtext.settings import Settings
from trailtext_api.app import create_app
from trailtext_cli.main import app
from trailtext_workers.feeds import snapshots

RELEASE = Path(__file__).parent / "d8e5c6a"
PROMISED = json.loads((RELEASE / "interface.json").read_text())
ENTRY_POINTS = [
    "trailtext.cli.stack.conda",
    "trailtext_api.__main__",
    "trailtext_api.commands.eval",
    "trailtext_api.tools.reference",
    "trailtext_workers.__main__",
    "trailtext_workers.commands.doctor",
    "trailtext_workers.commands.render",
    "trailtext_workers.commands.trails",
    "trailtext_workers.health",
    "trailtext_workers.scheduler",
]
MANUAL_IMPORTS = """
from typing import ClassVar
import geopandas as gpd
from trailtext.errors import Unavailable
from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend
from trailtext_workers.analysis.cut import Region, Topic, cut
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.geojson import epoch_times, labels, to_frame
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved
"""


def lost(kind, found):
    return sorted(set(PROMISED[kind]) - set(found))


@pytest.fixture
def api(settings):
    service = create_app(settings)
    yield TestClient(service, headers={"Authorization": f"Bearer {settings.secret('admin_token')}"})
    service.state.services.runtime.close()


def test_every_route_keeps_its_parameters_and_fields(api):
    found = set(interface.routes(api.get("/openapi.json").json()))
    # A field that was one of a few languages now holds any that has a catalogue.
    found |= {
        f"{name}={code}" for name in found if name.endswith(".language") for code in LANGUAGES
    }
    assert lost("routes", found) == []


def test_every_tool_keeps_its_arguments_and_requires_no_new_one(api):
    definitions = api.get("/admin/tools").json()
    assert lost("tools", interface.tools(definitions)) == []
    required = interface.required_arguments(definitions)
    assert [t for t, old in PROMISED["required"].items() if set(required[t]) - set(old)] == []


def test_every_metric_keeps_its_name_and_type(api):
    assert lost("metrics", interface.metrics(api.get("/metrics").text)) == []


def test_every_setting_keeps_its_variable():
    assert lost("settings", map(Settings.variable, Settings.model_fields)) == []


def test_every_command_keeps_its_flags():
    found = set(interface.commands(app, "trailtext"))
    # Each of these is imported only when it is run.
    for name in ("backup", "restore", "locate", "render", "trails", "doctor", "eval"):
        module = importlib.import_module(f"trailtext_cli.commands.{name}")
        found |= set(interface.commands(module.app, f"trailtext {name}"))
    assert lost("commands", found) == []


def test_every_entry_point_imports_and_can_be_run():
    # In another process, since importing a worker reads its settings.
    subprocess.run([sys.executable, "-c", f"import {', '.join(ENTRY_POINTS)}"], check=True)
    sources = {name: Path(importlib.util.find_spec(name).origin) for name in ENTRY_POINTS}
    assert [name for name, path in sources.items() if '"__main__"' not in path.read_text()] == []


def test_the_manuals_source_runs_unchanged(desk, mirror):  # noqa: F811
    url = "https://gis.example.org/Slides/FeatureServer/0"
    names = {"URL": url, "__name__": __name__}
    exec(MANUAL_IMPORTS + (RELEASE / "manual.txt").read_text(), names)
    fields = {"SlideID": 7, "Label": "Made-up Slide", "Seen": 1786000000000}
    mirror.serve(url, ArcGISLayer([feature("Polygon", hazards.box(-121.6, 44.1), fields)]))
    snapshots.refresh(desk.context, names["FEED"])
    source = names["Slides"](location="44.1, -121.6")
    found = desk.patiently(lambda: names["retrieve"](source, desk.context))
    assert (list(found.frame["name"]), found.credit) == (["Made-up Slide"], "Example Survey")
