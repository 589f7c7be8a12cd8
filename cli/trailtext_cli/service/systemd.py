"""systemd units: the system's for root, and a user's own for anyone else."""

import getpass
import os
import re
from pathlib import Path

from trailtext_cli.service.manager import BACKUP_HOUR, ServiceCommands

_UP, _BACKUP, _TIMER = "trailtext.service", "trailtext-backup.service", "trailtext-backup.timer"


class Systemd:
    def __init__(self, *, is_root: bool) -> None:
        self._is_root = is_root
        self._systemctl = ["systemctl"] if is_root else ["systemctl", "--user"]
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        folder = Path("/etc/systemd/system") if is_root else config / "systemd/user"
        self.paths = [folder / name for name in (_UP, _BACKUP, _TIMER)]

    def texts(self, jobs: ServiceCommands) -> list[str]:
        variables = " ".join(_quoted(f"{name}={value}") for name, value in jobs.env.items())
        where = f"WorkingDirectory={str(jobs.folder).replace('%', '%%')}\nEnvironment={variables}"
        up = f"""\
[Unit]
Description=Trailtext
Wants=network-online.target
After=network-online.target
StartLimitIntervalSec=0

[Service]
ExecStart={_command(jobs.up)}
{where}
Restart=always
RestartSec=5
# The launcher restarts its own processes, and stops the stores last.
OOMPolicy=continue
KillMode=mixed

[Install]
WantedBy={"multi-user" if self._is_root else "default"}.target
"""
        backup = f"""\
[Unit]
Description=Trailtext backup
After={_UP}
StartLimitIntervalSec=1h
StartLimitBurst=5

[Service]
Type=oneshot
ExecStart={_command(jobs.backup)}
{where}
# A backup fails while the stack is starting, as it may be just after a boot.
Restart=on-failure
RestartSec=2min
"""
        timer = f"""\
[Unit]
Description=Daily Trailtext backup

[Timer]
OnCalendar={BACKUP_HOUR:02}:00
Persistent=true

[Install]
WantedBy=timers.target
"""
        return [up, backup, timer]

    def start_commands(self) -> list[list[str]]:
        # Otherwise a user's units run only while that user is logged in.
        linger = [] if self._is_root else [["loginctl", "enable-linger", getpass.getuser()]]
        return [
            [*self._systemctl, "daemon-reload"],
            *linger,
            [*self._systemctl, "enable", "--now", _UP, _TIMER],
        ]

    def stop_commands(self) -> list[list[str]]:
        return [[*self._systemctl, "disable", "--now", _UP, _TIMER]]


def _command(words: list[str]) -> str:
    """systemd expands `$` in the arguments, but not in the program's own path."""
    program, *arguments = words
    return " ".join(map(_quoted, [program, *(word.replace("$", "$$") for word in arguments)]))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w/.:=-]+", word):
        return word
    escaped = re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%")
    return f'"{escaped}"'
