"""The files that `trailtext service install` writes. test_setup_page.py runs them."""

import plistlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from typer.testing import CliRunner

from trailtext_cli.main import app
from trailtext_cli.service.launchd import Launchd
from trailtext_cli.service.manager import ServiceCommands
from trailtext_cli.service.systemd import Systemd

ODD = 'Trail "Club" 100% $HOME'


def jobs(folder):
    command = ["/bin/echo", str(folder)]
    return ServiceCommands(
        command, [*command, "backup"], folder, {"PATH": f"/bin:{folder}"}, folder
    )


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
@pytest.mark.parametrize("is_root", [True, False])
def test_systemd_accepts_the_units_whatever_the_folder_is_called(tmp_path, is_root):
    manager = Systemd(is_root=is_root)
    units = [tmp_path / path.name for path in manager.paths]
    for unit, text in zip(units, manager.texts(jobs(tmp_path / ODD)), strict=True):
        unit.write_text(text)
    verify = ["systemd-analyze", "verify", *units]
    result = subprocess.run(verify, capture_output=True, text=True)
    assert (result.returncode, "trailtext" in result.stderr) == (0, False), result.stderr
    assert f'/bin/echo "{tmp_path}/Trail \\"Club\\" 100%% $$HOME"\n' in units[0].read_text()


def test_launchd_keeps_one_job_alive_and_runs_the_other_daily():
    wanted = jobs(Path("/Users") / ODD)
    up, backup = (plistlib.loads(text.encode()) for text in Launchd(is_root=False).texts(wanted))
    assert (up["ProgramArguments"], up["KeepAlive"]) == (wanted.up, True)
    assert backup["ProgramArguments"] == wanted.backup
    assert backup["StartCalendarInterval"] == {"Hour": 3, "Minute": 0}


def test_print_changes_nothing_and_names_settings_that_the_service_would_miss(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("TWILIO_FROM=+12025550100")
    env = {"TWILIO_FROM": "+12025550100", "TWILIO_AUTH_TOKEN": "made-up-secret"}
    arguments = ["service", "install", "--print", "--data-dir", "data", "--keep", "3"]
    result = CliRunner().invoke(app, arguments, env=env, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert re.search(rf"backup\W.*{tmp_path}/data/backups\W.*--keep\W.*3", result.stdout, re.S)
    assert "this shell's TWILIO_AUTH_TOKEN. " in result.stderr
    assert "made-up-secret" not in result.output
    assert [path.name for path in tmp_path.iterdir()] == [".env"]
