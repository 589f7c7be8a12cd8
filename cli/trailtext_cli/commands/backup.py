"""`trailtext backup` and `trailtext restore`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from redis import RedisError

from trailtext.errors import BadInput, Unavailable
from trailtext.runtime import Runtime
from trailtext.settings import Settings, load_settings
from trailtext_cli.backup import restoring, taking
from trailtext_cli.backup.archive import Manifest
from trailtext_cli.client import running_settings
from trailtext_cli.commands.up import DataDir
from trailtext_cli.stack.signals import interruptible

File = Annotated[Path, typer.Argument(metavar="FILE", help="The archive.", dir_okay=False)]
Sample = Annotated[bool, typer.Option("--sample", help="Use the stack that runs in sample mode.")]

_REDIS_TIMEOUT_S = 120
"""A whole stack's state passes in one transaction."""
_NAMED = {
    "conversation": "conversations",
    "map": "maps",
    "watch": "watches",
    "trail": "trails",
    "closure": "closures",
}


def backup(file: File, data_dir: DataDir = None, sample: Sample = False) -> None:
    """Copy the running stack into one archive. It holds numbers and texts, so keep it private."""
    with _opened(data_dir, sample, f"write {file}") as runtime:
        taken = taking.take(runtime, file)
    if taken.left_out:
        typer.echo(f"Left out {taken.left_out} records whose files the store has lost.", err=True)
    typer.echo(f"Saved {file} ({file.stat().st_size / 1e6:.1f} MB). {_contents(taken.manifest)}")


def restore(file: File, data_dir: DataDir = None, sample: Sample = False) -> None:
    """Bring a backup into a running stack that holds no conversations."""
    with _opened(data_dir, sample, f"read {file}") as runtime:
        manifest = restoring.restore(runtime, file)
    typer.echo(f"Restored the backup of {manifest.taken_at:%F %R} UTC. {_contents(manifest)}")


@contextmanager
def _opened(data_dir: Path | None, sample: bool, aim: str) -> Iterator[Runtime]:
    settings = _settings(data_dir, sample)
    with interruptible(), closing(Runtime.open(settings, _REDIS_TIMEOUT_S)) as runtime:
        try:
            yield runtime
        except RedisError as error:
            raise Unavailable(f"Redis failed ({type(error).__name__}). Try again.") from None
        except OSError as error:
            raise BadInput(f"Cannot {aim}: {error.strerror}.") from None


def _settings(data_dir: Path | None, sample: bool) -> Settings:
    """The stack in the data directory, else the stores that are set, else the sample stack."""
    if running := running_settings(data_dir, sample=sample):
        return running
    given = load_settings(data_dir)
    if "redis_url" in given.model_fields_set and not (data_dir or sample):
        return given
    if running := running_settings(data_dir, sample=True):
        return running
    raise Unavailable(
        "No stack is running. Start one with `trailtext up`, or run this where "
        "TRAILTEXT_REDIS_URL and the other stores' settings are set."
    )


def _contents(manifest: Manifest) -> str:
    counts = {label: manifest.counts.get(table, 0) for table, label in _NAMED.items()}
    counts["opt-outs"] = len(manifest.standings.get("opted_out", []))
    counts["blocks"] = len(manifest.standings.get("blocked", []))
    return ", ".join(f"{label}: {count}" for label, count in counts.items()).capitalize() + "."
