"""`trailtext backup`."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from redis import RedisError

from trailtext.errors import BadInput, Misconfigured, Unavailable
from trailtext.runtime import Runtime
from trailtext.settings import Settings, load_settings
from trailtext_cli.backup import taking
from trailtext_cli.backup.archive import Manifest
from trailtext_cli.client import running_settings
from trailtext_cli.commands.up import DataDir
from trailtext_cli.stack.launcher import Stack
from trailtext_cli.stack.signals import interruptible

Sample = Annotated[bool, typer.Option("--sample", help="Use the stack of sample mode.")]

_REDIS_TIMEOUT_S = 120
"""A whole stack's state passes in one transaction."""
_SECRET_KEY = "TRAILTEXT_SECRET_KEY"
_NAMED = {
    "conversation": "conversations",
    "map": "maps",
    "watch": "watches",
    "trail": "trails",
    "closure": "closures",
}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The archive, or with --keep a folder of them.")],
    data_dir: DataDir = None,
    sample: Sample = False,
    keep: Annotated[
        int | None,
        typer.Option(min=1, help="Name the archive by its time, and keep only the last so many."),
    ] = None,
) -> None:
    """Copy the stack, running or stopped, into one archive. It holds numbers and texts."""
    if file.is_dir() and not keep:
        raise BadInput(f"{file} is a folder. Name a file, or add --keep 7.")
    # A sample stack's backups must never push out the real ones.
    with opened(data_dir, sample, f"write {file}", or_sample=not keep) as runtime:
        taken = taking.take_and_rotate(runtime, file, keep) if keep else taking.take(runtime, file)
    if taken.left_out:
        typer.echo(f"Left out {taken.left_out} records whose files the store has lost.", err=True)
    size_mb = taken.path.stat().st_size / 1e6
    typer.echo(f"Saved {taken.path} ({size_mb:.1f} MB). {contents(taken.manifest)}")


@contextmanager
def opened(
    data_dir: Path | None,
    sample: bool,
    aim: str,
    *,
    or_sample: bool = True,
    may_create: bool = False,
) -> Iterator[Runtime]:
    with interruptible(), ExitStack() as cleanup:
        settings = _running(data_dir, sample, or_sample) or cleanup.enter_context(
            _stores_of_stopped_stack(data_dir, sample, may_create)
        )
        runtime = cleanup.enter_context(closing(Runtime.open(settings, _REDIS_TIMEOUT_S)))
        try:
            yield runtime
        except RedisError as error:
            raise Unavailable(f"Redis failed ({type(error).__name__}). Try again.") from None
        except OSError as error:
            raise BadInput(f"Cannot {aim}: {error.strerror}.") from None


def _running(data_dir: Path | None, sample: bool, or_sample: bool) -> Settings | None:
    """The stack in the data directory, else the stores that are set, else the sample stack."""
    if running := running_settings(data_dir, sample=sample):
        return running
    given = load_settings(data_dir)
    if "redis_url" in given.model_fields_set and not (data_dir or sample):
        return given
    return running_settings(data_dir, sample=True) if or_sample else None


@contextmanager
def _stores_of_stopped_stack(
    data_dir: Path | None, sample: bool, may_create: bool
) -> Iterator[Settings]:
    """Only Redis and MinIO are started, so no text is answered and no alert is sent."""
    stack = Stack(data_dir or load_settings().data_dir, sample=sample)
    home = stack.home
    if not (home.has_data or may_create):
        raise Unavailable(
            f"No stack is running, and {home.path} holds no data. Give --data-dir, or run this "
            "where TRAILTEXT_REDIS_URL and the other stores' settings are set."
        )
    if home.has_data and not (home.saved_credentials() | stack.env).get(_SECRET_KEY):
        raise Misconfigured(
            f"Set {_SECRET_KEY} as it is when the stack runs. Opt-outs are lost without it."
        )
    try:
        stack.start_stores()
        yield stack.settings
    finally:
        stack.stop()


def contents(manifest: Manifest) -> str:
    counts = {label: manifest.counts.get(table, 0) for table, label in _NAMED.items()}
    counts["opt-outs"] = len(manifest.standings.get("opted_out", []))
    counts["blocks"] = len(manifest.standings.get("blocked", []))
    return ", ".join(f"{label}: {count}" for label, count in counts.items()).capitalize() + "."
