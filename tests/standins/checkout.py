"""A fresh clone in a fresh home folder, in which the manual's commands run as they are written.

`./run` is the real script, and it runs this environment's Trailtext rather than install another.
Programs that would change the machine only note their arguments, in `calls`.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from trailtext_cli.stack.binaries import cache_dir

ROOT = Path(__file__).parents[2]
_PYTHON = shlex.quote(sys.executable)
# Root would be given the system's units, in /etc.
_AS_A_USER = "import os; os.geteuid = lambda: 1000; from trailtext_cli.main import app; app()"
_NOTED = ("uv", "sudo", "loginctl", "ruff", "mypy", "lint-imports", "pytest")


def blocks(page):
    """The page's blocks of shell commands."""
    return re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)


class Checkout:
    def __init__(self, home):
        self.home, self.path = home, home / "trailtext"
        self.data_dir = home / ".local/share/trailtext"
        programs = self.path / ".venv/bin"
        programs.mkdir(parents=True)
        shutil.copy(ROOT / "run", self.path)
        scripts = {name: f'echo {name} "$@" >> "$HOME/calls"' for name in _NOTED} | {
            "python3": f'exec {_PYTHON} "$@"',
            "trailtext": f'exec {_PYTHON} -c "{_AS_A_USER}" "$@"',
            "systemctl": f'exec {_PYTHON} -P "{ROOT}/tests/standins/systemd.py" "$@"',
        }
        for name, script in scripts.items():
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
        unwanted = ("TRAILTEXT_", "XDG_", "SUDO_")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(unwanted)} | {
            "HOME": str(home),
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(cache_dir().parent),
            "no_proxy": "127.0.0.1",
        }

    @property
    def calls(self):
        return (self.home / "calls").read_text().splitlines()

    def start(self, script, **options):
        command = ["bash", "-ec", script]
        return subprocess.Popen(command, cwd=self.path, env=self.env, text=True, **options)

    def run(self, script):
        """What the commands print. They must all succeed."""
        with self.start(script, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as shell:
            printed = shell.communicate()[0]
        assert shell.returncode == 0, f"{script}\n{printed}"
        return printed
