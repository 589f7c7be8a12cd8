"""`demo`, `up` and `ask`, run as the README says to."""

import re
import signal
import stat
import subprocess

import psutil
import pytest
import requests
from PIL import Image

from tests.standins.checkout import Checkout, blocks
from tests.standins.waiting import wait_for
from trailtext_cli.client import running_settings
from trailtext_cli.stack.home import FLOWER_PASSWORD, Home
from trailtext_cli.stack.ports import free_ports
from trailtext_cli.stack.servers import answers

# A command that is added to the README needs a name here, and a test.
DEMO, TEST, UP, ASK = (
    line.partition("#")[0] for block in blocks("README.md") for line in block.splitlines()
)


@pytest.fixture
def clone(tmp_path):
    return Checkout(tmp_path)


def test_the_pattern_page_has_only_the_readmes_commands():
    lines = "".join(blocks("docs/layer-first.md")).splitlines()
    assert [line.partition("#")[0].strip() for line in lines] == [UP.strip(), ASK.strip()]


def test_run_test_calls_every_check(clone):
    assert "All checks passed." in clone.run(TEST)
    assert {call.split()[0] for call in clone.calls} >= {"ruff", "mypy", "lint-imports", "pytest"}


def test_maplibre_and_a_plugin_are_installed_into_the_clones_own_environment(clone):
    clone.run(next(block for block in blocks("docs/maps.md") if "maplibre" in block))
    assert re.fullmatch(r"uv sync --frozen --inexact .* --extra maplibre.*", clone.calls[0])
    assert (clone.path / ".env").read_text() == "TRAILTEXT_RENDERER=maplibre\n"
    clone.run("./run add ./plugins/ours")
    python = clone.path / ".venv/bin/python"
    assert clone.calls[-1] == f"uv pip install --python {python} ./plugins/ours"


def test_the_demo_answers_with_a_sample_map_and_ignores_real_keys(
    clone, anthropic, twilio, tmp_path
):
    scratch = tmp_path / "tmp"
    scratch.mkdir()
    clone.env |= anthropic.env | twilio.env | {"TMPDIR": str(scratch)}
    (clone.path / ".env").write_text("TRAILTEXT_RENDERER=crayon")
    printed = clone.run(DEMO)

    answer = " ".join(printed.split("Trailtext:")[1].split())
    assert "SAMPLE" in answer
    assert "Tin Kettle" in answer
    assert "could not" not in answer.lower()
    assert "unavailable" not in printed
    totals = re.search(r"total +([\d,]+) +([\d,]+)", printed).groups()
    seen, as_geojson = (int(total.replace(",", "")) for total in totals)
    assert as_geojson > 20 * seen
    with Image.open(clone.path / "map.jpg") as picture:
        assert picture.format == "JPEG"
    assert (clone.path / "map.jpg").stat().st_size < 300_000
    assert not anthropic.requests
    assert not twilio.requests
    assert not list(scratch.glob("trailtext-*"))


def test_up_serves_restarts_what_dies_and_leaves_nothing_behind(clone, request):
    [port] = free_ports(1)
    up = clone.start(f"exec {UP} --port {port}", stdout=subprocess.PIPE)
    request.addfinalizer(up.kill)
    printed = ""
    while "Ready." not in printed:
        printed += up.stdout.readline()
        assert up.poll() is None, printed
    home = Home.within(clone.data_dir, sample=True)
    secrets = home.credentials({})
    launcher = psutil.Process(up.pid)

    assert f"http://127.0.0.1:{port}" in printed
    assert str(home.credentials_file) in printed
    assert stat.S_IMODE(home.path.stat().st_mode) == 0o700
    public = printed + str([child.cmdline() for child in launcher.children()])
    assert not [name for name, secret in secrets.items() if secret in public]
    listening = [c for child in launcher.children() for c in child.net_connections("tcp")]
    assert {c.laddr.ip for c in listening if c.status == "LISTEN"} - {"::1"} == {"127.0.0.1"}

    flower = running_settings(clone.data_dir, sample=True).flower_url
    login = ("admin", secrets[FLOWER_PASSWORD])
    assert requests.get(f"{flower}/tasks").status_code == 401
    assert requests.get(f"{flower}/api/tasks", auth=login).status_code == 200
    assert requests.post(f"{flower}/api/task/send-task/x", json={}, auth=login).status_code == 403

    [redis] = [child for child in launcher.children() if child.name() == "redis-server"]
    redis.kill()
    wait_for(lambda: not redis.is_running() and answers(port, "/readyz"), 60)
    asked = clone.run(ASK)
    assert "SAMPLE" in asked and "temporary" not in asked, asked

    everything = launcher.children(recursive=True)
    up.send_signal(signal.SIGTERM)
    assert up.wait(60) == 0
    wait_for(lambda: not any(map(_alive, everything)))
    assert home.running() is None


def _alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
