"""What a service manager is asked to run, and what each one must provide."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

BACKUP_HOUR = 3


@dataclass(frozen=True)
class ServiceCommands:
    up: list[str]
    """The command that is kept running."""
    backup: list[str]
    """The command that is run each day."""
    folder: Path
    """Where both are run, and so where they find `.env`."""
    env: dict[str, str]
    log_dir: Path


class Manager(Protocol):
    paths: list[Path]
    """The files that describe the jobs."""

    def texts(self, jobs: ServiceCommands) -> list[str]:
        """The content of each path."""

    def start_commands(self) -> list[list[str]]:
        """These start the jobs now, and at every boot."""

    def stop_commands(self) -> list[list[str]]:
        """These undo the others, and fail if the jobs are not installed."""
