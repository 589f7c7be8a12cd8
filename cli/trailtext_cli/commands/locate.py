"""`trailtext locate`: the position in a text, as the service would read it."""

import json
from typing import Annotated

import typer

from trailtext.reading.inbound import read_text

# A text may start with a minus sign.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(context_settings=CONTEXT_SETTINGS)
def locate(
    text: Annotated[str, typer.Argument(help="A message, coordinates or a map link.")],
) -> None:
    """Print the position in a text as JSON. Works offline."""
    inbound = read_text(text)
    if position := inbound.position:
        typer.echo(json.dumps({"lat": position.lat, "lon": position.lon}))
    else:
        typer.echo(json.dumps({"expect": "ask" if inbound.unclear else "none"}))
