"""The manual's plug-in, installed as it is printed, against a made-up avalanche.org."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.standins import hazards as h
from tests.standins.plugins import example_files, install, serve_zones, zone
from tests.workers.watches.lookout import AT_HOME, HOME, lookout  # noqa: F401
from trailtext.errors import Misconfigured, NotCovered, Unavailable
from trailtext.settings import Settings
from trailtext.sources.added.installed import installed_sources
from trailtext.sources.registry import sources

MANUAL = (Path(__file__).parents[3] / "docs" / "adding-a-source.md").read_text()
PYPROJECT, CODE = (
    re.search(rf"```{kind}\n(.*?)```", MANUAL, re.S)[1] for kind in ("toml", "python")
)
TOOL, FEED = "retrieve_avalanche_layer", "plugin-avalanche"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    def put(code=CODE):
        monkeypatch.syspath_prepend(folder := install(tmp_path / "site", PYPROJECT, code))
        installed_sources.cache_clear()
        return folder

    yield put
    installed_sources.cache_clear()
    sys.modules.pop("trailtext_avalanche", None)


def test_the_manual_prints_the_example():
    assert example_files() == [PYPROJECT, CODE]
    assert re.findall(r"(?m)^from (trailtext\S*)", CODE) == ["trailtext.plugins"]


def test_the_services_traps(installed, desk, mirror):
    installed()
    serve_zones(
        mirror,
        zone(*HOME, 2, name="CAIC zone", number=1, miles=9),
        zone(*HOME, 4, name="CAIC zone", number=2, miles=5),
        zone(*HOME, -1, name="Unrated", number=3),
        zone(*HOME, 1, name="Warned", number=4, miles=1, warning={"product": "warning"}),
        zone(*HOME, 5, name="Expired", number=5, ends_in_h=-1),
        zone(*HOME, -1, name="Summer", number=6, off_season=True),
    )
    layer, rows = desk.retrieve(TOOL, location=AT_HOME)
    assert (layer.feature_count, layer.credit) == (4, "Avalanche.org")
    assert abs(rows["ends_at"].max() - h.ago(-10)).total_seconds() <= 60, "its dates are UTC"
    assert [hazard.status for hazard in desk.ask("measure_proximity").nearest] == [
        "warning, low danger",
        "high danger",
        "moderate danger",
        "danger not rated",
    ]
    unasked = desk.check(AT_HOME).checks["avalanche"].hazards
    assert [hazard.status for hazard in unasked] == ["warning, low danger", "high danger"]
    with pytest.raises(NotCovered):
        desk.retrieve(TOOL, location="27.5, -81.5")


def test_an_empty_list_is_an_outage_and_summer_is_not(installed, desk, mirror):
    installed()
    serve_zones(mirror)
    assert desk.check(AT_HOME).checks["avalanche"].outcome == "unavailable"
    serve_zones(mirror, zone(*HOME, -1, off_season=True))
    desk.refresh(FEED)
    check = desk.check(AT_HOME).checks["avalanche"]
    assert (check.outcome, check.stale) == ("none", False)


def test_a_record_that_cannot_be_read_is_still_told_and_counted(installed, desk, mirror):
    installed()
    bad = zone(*HOME, 4, end_date="soon")
    serve_zones(mirror, bad)
    with pytest.raises(Unavailable, match="avalanche can read none of its records: ValueError"):
        desk.retrieve(TOOL, location=AT_HOME)
    serve_zones(mirror, bad, zone(-121, 47, 2, number=2), None)
    desk.refresh(FEED)
    (hazard,) = desk.check(AT_HOME).checks["avalanche"].hazards
    assert (hazard.miles, hazard.status) == (0, None)
    assert sum(desk.tables.feeds.require(FEED).bad_rows.values()) == 2


def test_a_watch_hears_of_each_change_from_considerable_up(installed, lookout):  # noqa: F811
    def rated(level):
        serve_zones(lookout.mirror, zone(*HOME, level))
        lookout.refresh(FEED)
        return lookout.sweep()

    installed()
    lookout.sender(language="es")
    rated(1)
    lookout.watch()
    alerts = [rated(level) for level in (2, 3, 3, 4)]
    assert [len(each) for each in alerts] == [0, 1, 0, 1]
    assert all(words in alerts[3][0] for words in ("peligro alto", "MUAC", "avalanche.org"))


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("from datetime", "from no_such_module", "ModuleNotFoundError: .*no_such_module"),
        ("class Avalanche(", "class Renamed(", "AttributeError: .*Avalanche"),
        ("(PluginSource)", "", "subclass of trailtext.plugins.PluginSource"),
        ("def row(", "def rows(", "must define row"),
        ("    @classmethod\n    def fetch", "    def fetch", "fetch must be a class method"),
        ('    name = "avalanche"\n', "", "name: Field required"),
        ('name = "avalanche"', 'name = "smoke"', "name: a built-in source has it"),
        ('        "avalanche",\n', '        "order",\n', "name: a built-in source has it"),
        ('"AK"', '"Alaska"', "coverage: ALASKA is not"),
        ('title = {"en"', 'title = {"fr"', "title: must have English"),
        ('"#888888"', '"grey"', "style.1.paint.fill-color: must be a colour"),
    ],
)
def test_a_broken_plugin_is_refused_with_its_name_and_the_cause(installed, right, wrong, cause):
    assert right in CODE
    installed(CODE.replace(right, wrong))
    with pytest.raises(Misconfigured, match=rf"avalanche \(trailtext-avalanche 0.1.0\).*{cause}"):
        sources(Settings())


def test_a_broken_plugin_stops_a_worker_at_start_up(installed, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(installed("1 / 0")), prepend=":")
    command = [sys.executable, "-m", "trailtext_workers", "send"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 1
    assert re.fullmatch(r"Plug-in avalanche .*ZeroDivisionError: division by zero\n", ended.stderr)
