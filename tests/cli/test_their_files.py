"""Files with which operators met faults, read from ../shared/cases/files."""

import subprocess
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.shared import shared
from trailtext.errors import BadInput
from trailtext.queries.trail_upload import AddTrail, StagedFile
from trailtext.settings import Settings, load_settings
from trailtext.sources.added.listing import listings
from trailtext.sources.registry import sources
from trailtext_workers.context import Context
from trailtext_workers.feeds.added.listed import fetch
from trailtext_workers.routefiles.reader import read
from trailtext_workers.trails.assembly import assemble


def theirs(name):
    return shared(f"cases/files/{name}")


def upload(name, markers=None):
    table = markers and read(theirs(markers).read_bytes(), markers, as_markers=True)
    request = AddTrail(file=StagedFile(filename=name, blob=""))
    [trail], notes = assemble(request, read(theirs(name).read_bytes(), name), table)
    return trail, " ".join(notes)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("control.gpx", ""),
        ("zero_fix.gpx", "Skipped 1 point with no position"),
        ("no_fix.gpx", "Skipped 1 point with no position (line"),
        ("commas.kml", "run together"),
        ("commas_second_line.kml", "run together"),
    ],
)
def test_a_faulty_recording_has_the_length_of_the_clean_one(name, note):
    trail, notes = upload(name)
    assert round(trail.last_mile, 2) == 2.79
    assert note in notes if note else not notes


def test_a_mistyped_marker_is_refused_by_its_row():
    with pytest.raises(BadInput, match=r"mile 53 \(North Gate, line 6\)"):
        upload("trail.gpx", "markers_typo.csv")


@pytest.mark.parametrize("markers", ["markers_distance_column.csv", "markers_distance_mi.csv"])
def test_a_column_of_distances_gives_the_miles(markers):
    trail, _ = upload("trail.gpx", markers)
    assert (trail.first_mile, trail.last_mile) == pytest.approx((1000.5, 1006.5), abs=0.01)


def test_each_hazard_ends_on_its_last_local_day(runtime, mirror):
    _, blowdown, _ = listings(Settings(sources_file=theirs("sources.toml")))
    mirror.serve(blowdown.url, theirs("hazards.geojson"))
    rows = fetch(blowdown, Context.open(runtime))
    days = [(2027, 1, 30), (2026, 12, 25), (2027, 1, 5), (2026, 7, 5)]
    catskills = ZoneInfo("America/New_York")
    assert list(rows["ends_at"]) == [datetime(*day, 23, 59, 59, tzinfo=catskills) for day in days]
    assert rows["observed_at"].notna().all()


def test_two_sources_with_no_style_differ_in_symbol_and_colour():
    tools = sources(Settings(sources_file=theirs("sources.toml")))
    first, second = (tools[f"retrieve_{name}_layer"].style[-1] for name in ("blowdown", "water"))
    assert first.layout["icon-image"] != second.layout["icon-image"]
    assert first.paint["icon-color"] != second.paint["icon-color"]


def test_notepads_file_is_read_beside_the_command(monkeypatch, tmp_path):
    monkeypatch.delenv("TRAILTEXT_SETTINGS_FILES")
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_bytes(theirs("notepad_crlf.env").read_bytes())
    assert load_settings(tmp_path).user_agent == "Trailtext/1 (vol@example.org)"


def test_notepads_file_is_trimmed_when_a_shell_has_sourced_it():
    show = "from trailtext.settings import load_settings; print(ascii(load_settings().contact))"
    script = 'set -a; . "$0"; "$1" -c "$2"'
    command = ["sh", "-c", script, theirs("notepad_crlf.env"), sys.executable, show]
    assert subprocess.check_output(command, text=True) == "'vol@example.org'\n"
