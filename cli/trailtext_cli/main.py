"""The `trailtext` command."""

import importlib
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from trailtext.errors import TrailtextError
from trailtext_cli.commands import ask, demo, service, up

# These load the geometry libraries, the stores' clients or the model's SDK: up to 200 MB.
# Each is imported only when it is run, so that `up` stays small and `ask` starts at once.
_HEAVY = {
    "locate": "Print the position in a text as JSON. Works offline.",
    "backup": "Copy the stack, running or stopped, into one archive. It holds numbers and texts.",
    "restore": "Bring a backup into a new data directory, or a stack that holds no conversations.",
    "render": "Draw GeoParquet, GeoJSON, GPX or KML files as a map.",
    "trails": "Manage your own trails.",
    "doctor": "Check the settings and try each outside service.",
    "eval": "Score the service's answers on a set of cases.",
}


class _Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        if name in _HEAVY:
            module = importlib.import_module(f"trailtext_cli.commands.{name}")
            command = typer.main.get_command(module.app)
        return name, command, rest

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


app.command()(demo.demo)
app.command()(up.up)
app.command(context_settings=ask.CONTEXT_SETTINGS)(ask.ask)
app.add_typer(service.app, name="service")
for name, summary in _HEAVY.items():
    app.command(name, help=summary)(lambda: None)  # only its line in --help
