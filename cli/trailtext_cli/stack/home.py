"""A stack's data directory: its lock, its credentials, and how other commands find it."""

import fcntl
import json
import os
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from trailtext.errors import Conflict, Misconfigured, TrailtextError
from trailtext_cli.stack.ports import claim_port
from trailtext_cli.stack.servers import write_private

REDIS_PASSWORD = "TRAILTEXT_REDIS_PASSWORD"
FLOWER_PASSWORD = "TRAILTEXT_FLOWER_PASSWORD"
# Random bytes in each. S3 keys are at most 20 and 40 characters long.
SECRET_BYTES = {
    "TRAILTEXT_ADMIN_TOKEN": 24,
    "TRAILTEXT_MCP_TOKEN": 24,
    "TRAILTEXT_SECRET_KEY": 32,
    "TRAILTEXT_S3_ACCESS_KEY": 10,
    "TRAILTEXT_S3_SECRET_KEY": 20,
    REDIS_PASSWORD: 24,
    FLOWER_PASSWORD: 16,
}
LOCK_WAIT_S = 1


@dataclass(frozen=True)
class Home:
    path: Path
    sample: bool

    @classmethod
    def within(cls, data_dir: Path, *, sample: bool) -> Self:
        """Sample mode keeps to a folder of its own, so that its fires never meet live data."""
        root = data_dir.expanduser().resolve()
        return cls(root / "sample" if sample else root, sample)

    @property
    def credentials_file(self) -> Path:
        return self.path / "credentials.env"

    @property
    def log_dir(self) -> Path:
        return self.path / "logs"

    @property
    def _running_file(self) -> Path:
        return self.path / "running.json"

    def lock(self) -> int:
        """Take the directory for one stack, until the returned descriptor is closed."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = os.open(self.path / "stack.lock", os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise Misconfigured(f"Cannot keep data in {self.path}: {error.strerror}.") from None
        try:
            # Another command may be looking at the lock, or a killed stack just letting go of it.
            deadline = time.monotonic() + LOCK_WAIT_S
            while not _try_lock(lock, fcntl.LOCK_EX):
                if time.monotonic() > deadline:
                    raise Conflict(
                        f"A stack is already running in {self.path}. "
                        "Stop it, or choose another --data-dir."
                    )
                time.sleep(0.05)
            self._check_mode()
            self.withdraw()
        except BaseException:
            os.close(lock)
            raise
        return lock

    def _check_mode(self) -> None:
        marker, mode = self.path / "mode", "sample" if self.sample else "live"
        if not marker.exists():
            write_private(marker, mode)
        elif (found := marker.read_text().strip()) != mode:
            raise Conflict(f"{self.path} holds {found} data, which a {mode} stack may not use.")

    @property
    def has_data(self) -> bool:
        return (self.path / "redis").is_dir()

    def saved_credentials(self) -> dict[str, str]:
        pairs = (line.partition("=") for line in self._credential_lines())
        return {name.strip(): value.strip().strip("'\"") for name, _, value in pairs}

    def _credential_lines(self) -> list[str]:
        file = self.credentials_file
        return file.read_text().splitlines() if file.exists() else []

    def credentials(self, env: Mapping[str, str]) -> dict[str, str]:
        """Each secret: from `env`, else as saved, else newly made and saved."""
        lines, saved = self._credential_lines(), self.saved_credentials()
        made = {
            name: secrets.token_hex(size)
            for name, size in SECRET_BYTES.items()
            if not (env.get(name) or saved.get(name))
        }
        if made:
            lines += [f"{name}={value}" for name, value in made.items()]
            write_private(self.credentials_file, "\n".join(lines) + "\n")
        return {name: env.get(name) or saved.get(name) or made[name] for name in SECRET_BYTES}

    def flower_port(self, otherwise: int) -> int:
        """The port that Flower last had, so that bookmarks keep working, if it is still free."""
        try:
            port = int((self.path / "flower-port").read_text())
            claim_port(port)
        except (OSError, ValueError, OverflowError, TrailtextError):
            return otherwise
        return port

    def keep_flower_port(self, port: int) -> None:
        write_private(self.path / "flower-port", str(port))

    def announce(self, url: str, env: Mapping[str, str]) -> None:
        write_private(self._running_file, json.dumps({"url": url, "env": dict(env)}))

    def withdraw(self) -> None:
        self._running_file.unlink(missing_ok=True)

    def running(self) -> "Running | None":
        """The stack that holds this directory now, if there is one."""
        try:
            with (self.path / "stack.lock").open() as lock:
                if _try_lock(lock.fileno(), fcntl.LOCK_SH):
                    return None
            return Running(**json.loads(self._running_file.read_text()))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except PermissionError:
            raise Misconfigured(f"{self.path} belongs to another user.") from None


@dataclass(frozen=True, repr=False)
class Running:
    url: str
    """The API's local address, which need not be the public one."""
    env: dict[str, str]
    """The settings that the launcher chose: addresses and generated secrets."""


def _try_lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
