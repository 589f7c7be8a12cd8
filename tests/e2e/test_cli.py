"""`demo`, `up` and `ask`, run as a user runs them."""

import os
import re
import signal
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import requests
from PIL import Image

from tests.standins.waiting import wait_for
from trailtext_cli.client import running_settings
from trailtext_cli.stack.home import FLOWER_PASSWORD, Home
from trailtext_cli.stack.ports import free_ports
from trailtext_cli.stack.servers import answers

TRAILTEXT = Path(sys.executable).with_name("trailtext")


def trailtext(*arguments, **options):
    return subprocess.run([TRAILTEXT, *arguments], capture_output=True, text=True, **options)


def test_the_demo_answers_with_a_sample_map_and_ignores_real_keys(stack, tmp_path):
    scratch = tmp_path / "tmp"
    scratch.mkdir()
    keys = stack.anthropic.env | stack.twilio.env
    result = trailtext("demo", cwd=tmp_path, env=os.environ | keys | {"TMPDIR": str(scratch)})

    assert result.returncode == 0, result.stdout + result.stderr
    answer = " ".join(result.stdout.split("Trailtext:")[1].split())
    assert "SAMPLE" in answer
    assert "Tin Kettle" in answer
    assert "could not" not in answer.lower()
    assert "unavailable" not in result.stdout
    totals = re.search(r"total +([\d,]+) +([\d,]+)", result.stdout).groups()
    seen, as_geojson = (int(total.replace(",", "")) for total in totals)
    assert as_geojson > 20 * seen
    with Image.open(tmp_path / "map.jpg") as picture:
        assert picture.format == "JPEG"
    assert (tmp_path / "map.jpg").stat().st_size < 300_000
    assert not stack.anthropic.requests
    assert not stack.twilio.requests
    assert not list(scratch.glob("trailtext-*"))


def test_up_serves_restarts_what_dies_and_leaves_nothing_behind(tmp_path, request):
    [port] = free_ports(1)
    where = ["--sample", "--data-dir", str(tmp_path)]
    up = subprocess.Popen(
        [TRAILTEXT, "up", "--port", str(port), *where], stdout=subprocess.PIPE, text=True
    )
    request.addfinalizer(up.kill)
    printed = ""
    while "Ready." not in printed:
        printed += up.stdout.readline()
        assert up.poll() is None, printed
    home = Home.within(tmp_path, sample=True)
    secrets = home.credentials({})
    launcher = psutil.Process(up.pid)

    assert f"http://127.0.0.1:{port}" in printed
    assert str(home.credentials_file) in printed
    assert stat.S_IMODE(home.path.stat().st_mode) == 0o700
    public = printed + str([child.cmdline() for child in launcher.children()])
    assert not [name for name, secret in secrets.items() if secret in public]
    listening = [c for child in launcher.children() for c in child.net_connections("tcp")]
    assert {c.laddr.ip for c in listening if c.status == "LISTEN"} - {"::1"} == {"127.0.0.1"}

    flower = running_settings(tmp_path, sample=True).flower_url
    login = ("admin", secrets[FLOWER_PASSWORD])
    assert requests.get(f"{flower}/tasks").status_code == 401
    assert requests.get(f"{flower}/api/tasks", auth=login).status_code == 200
    assert requests.post(f"{flower}/api/task/send-task/x", json={}, auth=login).status_code == 403

    [redis] = [child for child in launcher.children() if child.name() == "redis-server"]
    redis.kill()
    wait_for(lambda: not redis.is_running() and answers(port, "/readyz"), 60)
    asked = trailtext("ask", "--data-dir", str(tmp_path), "fires near Stevens Pass")
    assert "SAMPLE" in asked.stdout, asked.stderr
    assert "temporary" not in asked.stderr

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
