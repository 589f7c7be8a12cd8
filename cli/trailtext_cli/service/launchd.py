"""launchd jobs on macOS: daemons for root, and for anyone else agents that start at login."""

import os
import plistlib
from pathlib import Path

from trailtext.types import Json
from trailtext_cli.service.manager import BACKUP_HOUR, ServiceCommands

_LABELS = ("local.trailtext", "local.trailtext.backup")
_STOP_S = 30


class Launchd:
    def __init__(self, *, is_root: bool) -> None:
        self._domain = "system" if is_root else f"gui/{os.getuid()}"
        folder = Path("/Library/LaunchDaemons") if is_root else Path.home() / "Library/LaunchAgents"
        self.paths = [folder / f"{label}.plist" for label in _LABELS]

    def texts(self, jobs: ServiceCommands) -> list[str]:
        log = str(jobs.log_dir / "service.log")
        shared = {
            "WorkingDirectory": str(jobs.folder),
            "EnvironmentVariables": jobs.env,
            "StandardOutPath": log,
            "StandardErrorPath": log,
        }
        up: Json = {"ProgramArguments": jobs.up, "KeepAlive": True, "ExitTimeOut": _STOP_S}
        daily = {"Hour": BACKUP_HOUR, "Minute": 0}
        backup: Json = {"ProgramArguments": jobs.backup, "StartCalendarInterval": daily}
        return [
            plistlib.dumps({"Label": label, **shared, **job}).decode()
            for label, job in zip(_LABELS, (up, backup), strict=True)
        ]

    def start_commands(self) -> list[list[str]]:
        return [["launchctl", "bootstrap", self._domain, str(path)] for path in self.paths]

    def stop_commands(self) -> list[list[str]]:
        return [["launchctl", "bootout", self._domain, str(path)] for path in self.paths]
