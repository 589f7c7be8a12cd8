"""`trailtext service`: keep the stack running through crashes and reboots."""

import contextlib
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from trailtext.errors import BadInput, Conflict, Misconfigured, Unavailable
from trailtext.settings import fields_by_variable, load_settings
from trailtext.settings_files import gather, read_files
from trailtext.sources.registry import sources
from trailtext_cli.commands.up import DataDir, Port
from trailtext_cli.service.launchd import Launchd
from trailtext_cli.service.manager import Manager, ServiceCommands
from trailtext_cli.service.systemd import Systemd
from trailtext_cli.stack.binaries import PACKAGES, find_server
from trailtext_cli.stack.home import Home
from trailtext_cli.stack.launcher import READY_TIMEOUT_S
from trailtext_cli.stack.ports import HOST, claim_port
from trailtext_cli.stack.servers import answers

app = typer.Typer(help="Run Trailtext at boot, with a daily backup.", no_args_is_help=True)

_PASSED_ON = ("PATH", "PYTHONPATH", "XDG_CACHE_HOME", "HF_HOME", "HF_ENDPOINT")
"""So that the service finds the same programs and downloads as this command does."""


@app.command()
def install(
    port: Port = 8000,
    data_dir: DataDir = None,
    backup_dir: Annotated[
        Path | None,
        typer.Option(help="Where the daily backups go.", show_default="backups, in the data dir"),
    ] = None,
    keep: Annotated[int, typer.Option(min=1, help="How many daily backups to keep.")] = 7,
    only_print: Annotated[
        bool, typer.Option("--print", help="Show the files, and change nothing.")
    ] = False,
) -> None:
    """Start the service now and at every boot. Run this again to restart it after a change."""
    settings = load_settings(data_dir)
    sources(settings)  # a fault in the operator's file must not stop a service that is running
    home = Home.within(data_dir or settings.data_dir, sample=False)
    backups = (backup_dir or home.path / "backups").expanduser().resolve()
    manager, jobs = _manager(), _jobs(home, port, backups, keep)
    files = dict(zip(manager.paths, manager.texts(jobs), strict=True))
    if unseen := _only_in_this_shell(home):
        typer.echo(
            f"Warning: the service will not see this shell's {', '.join(unseen)}. "
            f"Put settings in {jobs.folder / '.env'}.",
            err=True,
        )
    if only_print:
        typer.echo("\n".join(f"# {path}\n{text}" for path, text in files.items()), nl=False)
        return
    if os.environ.get("SUDO_USER") and "data_dir" not in settings.model_fields_set and not data_dir:
        raise Misconfigured("Under sudo this would serve root's data. Run it without sudo.")
    for program in PACKAGES:
        find_server(program)
    _stop(manager, home)
    claim_port(port)
    _write(files, home)
    for command in manager.start_commands():
        _run(command)
    if not _wait(lambda: answers(port, "/readyz"), READY_TIMEOUT_S):
        raise Unavailable(
            f"The service is installed, but is not ready. See the logs in {home.log_dir}, or run "
            "`trailtext service uninstall` and then `trailtext up` to watch it start."
        )
    typer.echo(
        f"Trailtext is running, and its console is at http://{HOST}:{port}/console\n"
        f"The admin token is in {home.credentials_file}, unless you set your own.\n"
        f"The last {keep} daily backups are kept in {backups}."
    )


@app.command()
def uninstall() -> None:
    """Stop the service and its daily backup. The data and the backups stay."""
    manager = _manager()
    if not any(path.exists() for path in manager.paths):
        raise Misconfigured(f"The service is not installed in {manager.paths[0].parent}.")
    for command in manager.stop_commands():
        _run(command)
    for path in manager.paths:
        path.unlink(missing_ok=True)
    typer.echo("The service is stopped and removed. Its data and backups are still there.")


def _manager() -> Manager:
    return (Launchd if sys.platform == "darwin" else Systemd)(is_root=os.geteuid() == 0)


def _jobs(home: Home, port: int, backups: Path, keep: int) -> ServiceCommands:
    trailtext = [sys.executable, "-P", "-m", "trailtext_cli"]
    where = ["--data-dir", str(home.path)]
    jobs = ServiceCommands(
        up=[*trailtext, "up", "--port", str(port), *where],
        backup=[*trailtext, "backup", str(backups), "--keep", str(keep), *where],
        folder=Path.cwd(),
        env={name: os.environ[name] for name in _PASSED_ON if os.environ.get(name)},
        log_dir=home.log_dir,
    )
    for word in (*jobs.backup, str(jobs.folder), *jobs.env.values()):
        if not word.isprintable():
            raise BadInput(f"A service cannot use {word!r}, which holds a control character.")
    return jobs


def _only_in_this_shell(home: Home) -> list[str]:
    """Values are never copied into a unit, which other users can read."""
    filed = {name: value for name, (value, _) in read_files(home.path).items()}
    filed |= home.saved_credentials()
    names = fields_by_variable().keys() - {"TRAILTEXT_DATA_DIR", "TRAILTEXT_SETTINGS_FILES"}
    given = gather(home.path)
    return sorted(name for name in names & given.keys() if given[name].value != filed.get(name))


def _stop(manager: Manager, home: Home) -> None:
    is_installed = manager.paths[0].exists()
    for command in manager.stop_commands() if is_installed else []:
        with contextlib.suppress(Unavailable):
            _run(command)
    if not _wait(lambda: not home.running(), 30 if is_installed else 0):
        raise Conflict(f"`trailtext up` is running in {home.path}. Stop it, and run this again.")


def _write(files: dict[Path, str], home: Home) -> None:
    try:
        home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        home.log_dir.mkdir(exist_ok=True)
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            typer.echo(f"Wrote {path}")
    except OSError as error:
        raise Misconfigured(f"Cannot write {error.filename}: {error.strerror}.") from None


def _run(command: list[str]) -> None:
    try:
        subprocess.run(command, stderr=subprocess.PIPE, text=True, check=True)
    except FileNotFoundError:
        raise Unavailable(
            f"This machine has no {command[0]}. Have its own service manager run the commands "
            "that `trailtext service install --print` shows."
        ) from None
    except subprocess.CalledProcessError as error:
        raise Unavailable(f"`{shlex.join(command)}` failed: {error.stderr}") from None


def _wait(is_done: Callable[[], bool], timeout_s: float) -> bool:
    deadline = time.monotonic() + timeout_s
    while not is_done():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.2)
    return True
