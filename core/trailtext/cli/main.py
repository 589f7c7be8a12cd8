"""The `trailtext` command."""

import os
import sys
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from trailtext.cli import ask, backup, demo, locate, up
from trailtext.errors import TrailtextError

# These need geometry or the model, which core may not import, so each is a program of its own.
FORWARDED = {
    "render": ("trailtext_workers", "Draw GeoParquet, GeoJSON, GPX or KML files as a map."),
    "trails": ("trailtext_workers", "Manage your own trails."),
    "doctor": ("trailtext_workers", "Check the settings and try each outside service."),
    "eval": ("trailtext_api", "Score the service's answers on a set of cases."),
}


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except TrailtextError as error:
            typer.echo(f"Error: {' '.join(str(error).split())}", err=True)
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    # Its tracebacks can show local variables, and those hold keys and texts.
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"trailtext {version('trailtext')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Answers hikers' texts about wildfires with a short reply and a map."""


def _forward(ctx: typer.Context) -> None:
    package, _ = FORWARDED[str(ctx.info_name)]
    module = f"{package}.commands.{ctx.info_name}"
    os.execv(sys.executable, [sys.executable, "-P", "-m", module, *ctx.args])


app.command()(demo.demo)
app.command()(up.up)
app.command(context_settings=ask.CONTEXT_SETTINGS)(ask.ask)
app.command(context_settings=locate.CONTEXT_SETTINGS)(locate.locate)
app.command()(backup.backup)
app.command()(backup.restore)
for name, (_, summary) in FORWARDED.items():
    app.command(
        name,
        help=summary,
        add_help_option=False,
        context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    )(_forward)
