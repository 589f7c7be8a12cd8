"""The commands, against a made-up admin API. test_readme.py runs them on the real one."""

import os
import subprocess
import sys

import orjson
import pytest
from typer.testing import CliRunner

from trailtext_cli.client import running_settings
from trailtext_cli.main import app
from trailtext_cli.sample.server import Response
from trailtext_cli.stack.home import Home


def run(*arguments, **options):
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False, **options)


@pytest.fixture
def api(mirror, monkeypatch, tmp_path):
    def answer(request):
        if request.headers["Authorization"] != "Bearer right":
            return Response.json({}, 401)
        replies = [{"body": f"[red]{orjson.loads(request.body)['text']}", "mapUrl": None}]
        replies.append({"body": "", "mapUrl": "https://sms.example.org/m/a.jpg"})
        return Response.json({"turnId": "1", "replies": replies, "calls": []})

    mirror.serve("admin/messages", answer)
    mirror.serve("healthz", {})
    monkeypatch.setenv("TRAILTEXT_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("TRAILTEXT_PUBLIC_URL", mirror.url)
    monkeypatch.setenv("TRAILTEXT_ADMIN_TOKEN", "right")
    return mirror


def test_ask_takes_a_western_longitude_as_words_and_prints_replies_as_they_are(api):
    result = run("ask", "fires", "47.4", "-121.4", "--from", "+12025550142", "--operator")
    assert result.stdout == "[red]fires 47.4 -121.4\nMap: https://sms.example.org/m/a.jpg\n"
    sent = {"from": "+12025550142", "text": "fires 47.4 -121.4", "operator": True}
    assert orjson.loads(api.requests[-1].body) == sent


def test_ask_with_no_text_sends_each_line(api):
    assert run("ask", input="one\n\ntwo\n").exit_code == 0
    assert [orjson.loads(request.body)["text"] for request in api.requests] == ["one", "two"]


def test_a_mistyped_option_is_not_sent_as_a_text(api):
    result = run("ask", "--sampel", "fires")
    assert (result.exit_code, result.stderr) == (1, "Error: No such option: --sampel\n")
    assert not api.requests


def test_a_refused_token_is_one_line_that_names_the_setting(api):
    result = run("ask", "hi", env={"TRAILTEXT_ADMIN_TOKEN": "wrong"})
    assert result.exit_code == 1
    assert result.stderr == "Error: The stack refused the admin token (TRAILTEXT_ADMIN_TOKEN).\n"


@pytest.mark.parametrize("fault", ["html", "drop", 503])
def test_a_broken_answer_is_one_line(api, fault):
    api.fail("admin/messages", fault)
    result = run("ask", "hi")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_the_stack_in_the_data_directory_is_found_with_its_settings(api, tmp_path, monkeypatch):
    monkeypatch.setenv("TRAILTEXT_ADMIN_TOKEN", "wrong")
    monkeypatch.setenv("TRAILTEXT_CONTACT", "ops@example.org")
    assert running_settings() is None
    home = Home(tmp_path, False)
    lock = home.lock()
    home.announce(api.url, {"TRAILTEXT_ADMIN_TOKEN": "right"})
    result, settings = run("ask", "hi"), running_settings()
    os.close(lock)
    assert result.stdout.startswith("[red]hi")
    assert (settings.secret("admin_token"), settings.contact) == ("right", "ops@example.org")


def test_a_heavy_command_is_imported_only_when_it_is_run():
    code = "import sys, trailtext_cli.main; print({'geopandas', 'anthropic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    assert "--center" in run("render", "--help").stdout


def test_the_demo_checks_that_it_can_save_before_it_starts(tmp_path):
    result = run("demo", "-o", str(tmp_path / "missing" / "map.jpg"))
    assert result.exit_code == 1
    assert "Cannot write" in result.stderr


def test_version():
    assert run("--version").stdout.startswith("trailtext 0.")
