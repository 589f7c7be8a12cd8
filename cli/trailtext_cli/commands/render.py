"""`trailtext render`: files as a map, with no services."""

import contextlib
import math
from pathlib import Path
from typing import Annotated

import typer

from trailtext.errors import BadInput
from trailtext.reading.inbound import read_text
from trailtext.records.map import MapRequest, MapStyle
from trailtext.records.place import Position
from trailtext.settings import load_settings
from trailtext_cli.commands.file_layers import file_layer
from trailtext_workers.render.cartographer import Cartographer
from trailtext_workers.render.scene.model import Scene
from trailtext_workers.tasks.maps import towns

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def render(
    files: Annotated[list[Path], typer.Argument(help="The layers, first at the bottom.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The JPEG to write.")],
    style: Annotated[MapStyle, typer.Option(help="The basemap. contrast has none.")] = "topo",
    zoom: Annotated[
        float | None, typer.Option(min=0, max=18, help="Web map zoom. By default everything fits.")
    ] = None,
    center: Annotated[
        str | None, typer.Option("--center", "--centre", help='Coordinates: "47.43, -121.40".')
    ] = None,
    title: Annotated[str | None, typer.Option(help="By default, the layers' names.")] = None,
) -> None:
    """Draw GeoParquet, GeoJSON, GPX, KML, KMZ or CSV files as a map."""
    if output.suffix.lower() not in (".jpg", ".jpeg"):
        raise BadInput("The map is a JPEG, so the output's name must end in .jpg.")
    if zoom is not None and math.isnan(zoom):
        raise BadInput("--zoom is not a number.")
    layers = [file_layer(path, order) for order, path in enumerate(files)]
    for layer in layers:
        if title and layer.record.feature_count:
            layer.record.title = {"en": title}
    request = MapRequest(
        layer_ids=[layer.record.id for layer in layers],
        center=None if center is None else _position(center),
        zoom=zoom,
        style=style,
    )
    with contextlib.closing(Cartographer(load_settings())) as cartographer:
        picture = cartographer.draw(Scene(layers, request, towns, sample=False))
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(picture.jpeg)
    except OSError as error:
        raise BadInput(f"{output} cannot be written: {error.strerror}.") from None
    for note in picture.notes:
        typer.echo(note, err=True)
    typer.echo(f"Wrote {output}: centre {picture.center}, zoom {picture.zoom:g}.")


def _position(text: str) -> Position:
    """Two plain numbers are latitude and longitude. Anything else is read as a text would be."""
    with contextlib.suppress(ValueError):
        lat, lon = map(float, text.replace(",", " ").split())
        return Position(lat=lat, lon=lon)
    if position := read_text(text).position:
        return position
    raise BadInput('--center takes a latitude and a longitude, such as "47.43, -121.40".')
