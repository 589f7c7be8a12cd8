"""`trailtext doctor`: check the settings and try each outside service, with no stack running."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer
from pydantic import SecretStr

from trailtext.errors import Misconfigured
from trailtext.runtime import Runtime
from trailtext.settings import Settings, validated
from trailtext.settings_files import gather
from trailtext.sources.added.listing import listings
from trailtext.sources.registry import sources
from trailtext_cli.checkup import accounts, configuration, services, trial_text, webhooks
from trailtext_cli.checkup.verdict import CheckResult, Probe
from trailtext_cli.commands.up import DataDir
from trailtext_workers.context import Context

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_AT_ONCE = 6
_COLORS = {"ok": "green", "warn": "yellow", "FAIL": "red"}
_NAME_WIDTH = 22


@app.command()
def doctor(
    data_dir: DataDir = None,
    text: Annotated[
        bool,
        typer.Option(
            "--text",
            help="Also post a signed text to the public address and fetch its map. Sends no SMS.",
        ),
    ] = False,
) -> None:
    """Check the settings and try each outside service for real. Exits with 1 if any fails."""
    levels: Counter[str] = Counter()
    for name, verdict in _verdicts(data_dir, text):
        levels[verdict.level] += 1
        level = typer.style(f"{verdict.level:4}", fg=_COLORS[verdict.level])
        typer.echo(f"{level}  {name:{_NAME_WIDTH}}  {verdict.found}")
        if verdict.mend:
            typer.echo(f"{'':{_NAME_WIDTH + 8}}To mend: {verdict.mend}")
    typer.echo(f"\n{levels['ok']} ok, {levels['warn']} to look at, {levels['FAIL']} failed.")
    raise typer.Exit(1 if levels["FAIL"] else 0)


def _verdicts(data_dir: Path | None, text: bool) -> Iterator[tuple[str, CheckResult]]:
    try:
        given = gather(data_dir)
        settings = validated(given)
    except Misconfigured as error:
        yield "settings", CheckResult("FAIL", str(error), "Correct it and run this again.")
        return
    for verdict in (*configuration.origins(given), *configuration.review(settings, given)):
        yield "settings", verdict
    for verdict in configuration.uploaded_home_trail(settings, data_dir):
        yield "home trail", verdict
    try:
        sources(settings.model_copy(update={"sources_file": None}))
    except Misconfigured as error:
        yield (
            "plug-ins",
            CheckResult("FAIL", str(error), "Mend or uninstall it, and run this again."),
        )
        return
    try:
        sources(settings)
    except Misconfigured as error:
        yield (
            "sources file",
            CheckResult("FAIL", str(error), "Correct the file: see docs/sources.md."),
        )
        settings = settings.model_copy(update={"sources_file": None})
    if settings.sources_file and not listings(settings):
        mend = "Start each source with the line [[source]]: see docs/sources.md."
        yield "sources file", CheckResult("warn", f"{settings.sources_file} lists no source.", mend)
    with _storeless(settings) as context, ThreadPoolExecutor(_AT_ONCE) as pool:
        probes = [*accounts.probes(settings), *webhooks.probes(settings), *services.probes(context)]
        yield from zip((probe.name for probe in probes), pool.map(Probe.run, probes), strict=True)
    if text:
        yield from trial_text.verdicts(settings)


@contextlib.contextmanager
def _storeless(settings: Settings) -> Iterator[Context]:
    """Clients use only a context's HTTP and settings. Its stores are never connected to."""
    blank = {name: Settings.model_fields[name].default for name in ("redis_url", "s3_url")}
    keys = dict.fromkeys(("s3_access_key", "s3_secret_key"), SecretStr("unused"))
    with contextlib.closing(Runtime.open(settings.model_copy(update=blank | keys))) as runtime:
        context = Context.open(runtime)
        with contextlib.closing(context.http):
            yield context
