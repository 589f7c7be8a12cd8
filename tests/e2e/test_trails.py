"""An operator's made-up trail, from the command line to a tool's answer."""

import pytest
from typer.testing import CliRunner

from tests.standins.arcgis import perimeter
from tests.workers.trails.routes import gpx, north, track
from trailtext_cli.commands.trails import app

RIDGE = gpx(track("Track 001", north(0, 20)))


def listed(admin):
    return admin.get("/admin/trails").json()["items"]


def test_an_added_trail_works_by_name_in_tools_until_it_is_removed(stack, sender, tmp_path):
    def trails(*arguments):
        env = {
            "TRAILTEXT_PUBLIC_URL": stack.url,
            "TRAILTEXT_ADMIN_TOKEN": stack.settings.secret("admin_token"),
            "TRAILTEXT_DATA_DIR": str(tmp_path),
        }
        return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)

    (route := tmp_path / "route.GPX").write_bytes(RIDGE)
    (markers := tmp_path / "miles.csv").write_text("Mile;Lat;Lon\n100;47,0;-121\n114;47,2;-121\n")
    added = trails("add", route, "--name", "Teal/Fir Trail", "--alias", "TFT", "--markers", markers)
    summary = "Teal/Fir Trail (also TFT): 13.8 miles, mile 100.0 to 114.0 by 2 markers\n"
    assert (added.output, trails("list").output) == (f"Saved {summary}", summary)

    stack.serve_fires([perimeter("Alder", -120.9, 47.1)])
    assert stack.tool("retrieve_trail_layer", "own", trailName="tft")["status"] == "queued"
    assert (
        stack.tool("retrieve_wildfire_layer", "own", location="TFT mile 103")["featureCount"] == 1
    )
    [fire] = stack.tool("measure_proximity", "own", location="Teal/Fir Trail")["nearest"]
    assert fire["trailMile"] == pytest.approx(107, abs=1)
    for text, told in {
        "TFT mile 103 heading north": "of mile 108, 4.6 mi ahead",
        "now at mile 112": "4.4 mi behind you",
        "watch mile 100-110": "Watching Teal/Fir Trail mile 100-110",
        "UNWATCH": "No longer watching",
    }.items():
        assert told in stack.ask(sender, text)["replies"][0]["body"]

    trails("remove", "teal/fir trail")
    assert listed(stack.admin) == []
    assert stack.admin.delete("/admin/trails/TFT").status_code == 404


def test_a_refused_upload_names_its_cause_and_leaves_nothing_behind(admin, runtime):
    def endless():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
        yield from [b" " * (1 << 20)] * 42

    chunked = {"data": endless(), "headers": {"Content-Type": "multipart/form-data; boundary=b"}}
    refusals = [
        ({"files": {"file": ("a.gpx", RIDGE[:-9])}}, 422, "a.gpx: The XML is broken or cut off"),
        ({"files": {"file": RIDGE}, "data": {"nmae": "Ours"}}, 422, "unknown field"),
        ({"files": {"file": RIDGE}, "data": {"name": "x" * 81}}, 422, "at most 80"),
        ({"data": RIDGE, "headers": {"Content-Type": "application/gpx+xml"}}, 422, "multipart"),
        ({"files": {"file": b" " * ((20 << 20) + 1)}}, 413, "20 MB"),
        (chunked, 413, "request is over"),
        ({"files": {"file": RIDGE}, "headers": {"Authorization": "Bearer no"}}, 401, "token"),
    ]
    for options, status, cause in refusals:
        response = admin.post("/admin/trails", **options)
        assert response.status_code == status, response.text
        assert cause in response.json()["error"]["message"]
    assert listed(admin) == []
    assert runtime.blobs.listing("uploads/") == {}
