"""`systemctl --user` for Trailtext's units: it starts and stops what the unit's file says."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path


def run_unit(home, name, **options):
    """With only the environment that the unit asks for, as systemd gives it."""
    lines = (home / ".config/systemd/user" / name).read_text().splitlines()
    unit = dict(line.split("=", 1) for line in lines if "=" in line)
    env = dict(word.split("=", 1) for word in shlex.split(unit["Environment"]))
    command, folder = shlex.split(unit["ExecStart"]), unit["WorkingDirectory"]
    return subprocess.Popen(command, cwd=folder, env=env | {"HOME": str(home)}, **options)


def main(arguments):
    home = Path.home()
    match arguments:
        case ["--user", "daemon-reload"]:
            pass
        case ["--user", "enable", "--now", "trailtext.service", "trailtext-backup.timer"]:
            with (home / "journal").open("a") as journal:
                unit = run_unit(home, "trailtext.service", stdout=journal, stderr=journal)
            (home / "pid").write_text(str(unit.pid))
        case ["--user", "disable", "--now", "trailtext.service", "trailtext-backup.timer"]:
            os.kill(int((home / "pid").read_text()), signal.SIGTERM)
        case _:
            sys.exit(f"systemctl was not expected to get {arguments}")


if __name__ == "__main__":
    main(sys.argv[1:])
