"""docs/setup.md, followed to the letter in a fresh clone."""

import contextlib
import re
import zipfile

import psutil
import pytest

from tests.cli.test_doctor import serve_every_service
from tests.standins.arcgis import feature
from tests.standins.checkout import Checkout, blocks
from tests.standins.systemd import run_unit
from tests.standins.twilio import ACCOUNT_SID, AUTH_TOKEN
from tests.standins.waiting import wait_for
from tests.workers.trails.routes import gpx, north, track
from trailtext_cli.stack.home import Home
from trailtext_cli.stack.ports import free_ports
from trailtext_cli.stack.servers import answers

QUESTION = "mile 38 northbound, anything ahead?"


@pytest.fixture
def clone(tmp_path, mirror, twilio):
    """With the volunteer's two files, and the stand-ins in place of the outside services."""
    clone = Checkout(tmp_path)
    (clone.path / "ridge.gpx").write_bytes(gpx(track("Track 001", north(0, 80))))
    posts = "".join(f"{step * 0.69:.1f},{47 + step / 100},-121\r\n" for step in range(0, 81, 10))
    (clone.path / "miles.csv").write_text(f"\ufeffMile,Lat,Lon\r\n{posts}")
    serve_every_service(mirror)
    fields = {"Name": "Washout at Cedar Creek", "Reported": "7/5/2026", "Until": "9/30/2035"}
    hazards = {"type": "FeatureCollection", "features": [feature("Point", [-121, 47.6], fields)]}
    mirror.serve("https://data.example.org/hazards.geojson", hazards)
    clone.data_dir.mkdir(parents=True)
    (clone.data_dir / "settings.env").write_text(
        f"TRAILTEXT_FEED_MIRROR={mirror.url}\nTRAILTEXT_TWILIO_URL={twilio.url}\n"
    )
    yield clone
    if Home.within(clone.data_dir, sample=False).running():
        kill(clone)


def kill(clone):
    """As a power cut would: every process at once, with no warning."""
    launcher = psutil.Process(int((clone.home / "pid").read_text()))
    for process in [launcher, *launcher.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    wait_for(lambda: not Home.within(clone.data_dir, sample=False).running())


def assert_tells_of_the_trail(answer):
    assert "Teal Ridge Trail" in answer and "PCT" not in answer, answer
    assert re.search(r"CLOSED.*44-46", answer), answer
    assert "Washout at Cedar Creek" in answer, answer


@pytest.mark.timeout(400)
def test_a_new_trail_goes_live_and_is_still_answered_after_a_kill(clone, twilio):
    [port] = free_ports(1)
    twilio.webhook_url = f"http://127.0.0.1:{port}/sms"
    printed = ""
    for block in blocks("docs/setup.md"):
        mine = block.replace("8000", str(port))
        mine = mine.replace("https://sms.example.org", f"http://127.0.0.1:{port}")
        mine = mine.replace("your-account-sid", ACCOUNT_SID).replace("your-auth-token", AUTH_TOKEN)
        printed = clone.run(mine)
    for check in ("home trail", "Twilio's webhook", "text", "map"):
        assert re.search(f"^ok +{check} ", printed, re.M), printed
    assert_tells_of_the_trail(printed.partition(" failed.")[2])
    assert any(call.startswith("loginctl enable-linger") for call in clone.calls)
    assert twilio.sent() == []

    twilio.text("+12025550142", QUESTION)
    assert_tells_of_the_trail(twilio.wait_for("+12025550142")[0].body)

    kill(clone)
    assert run_unit(clone.home, "trailtext-backup.service").wait() == 0
    [backup] = (clone.data_dir / "backups").iterdir()
    with zipfile.ZipFile(backup) as archive:
        assert b"Bridge out" in archive.read("records/closure.jsonl")

    clone.run("systemctl --user enable --now trailtext.service trailtext-backup.timer")
    wait_for(lambda: answers(port, "/readyz"), 120)
    twilio.text("+12025550143", QUESTION)
    assert_tells_of_the_trail(twilio.wait_for("+12025550143")[0].body)
