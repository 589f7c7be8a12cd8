"""`trailtext trails`: the operator's own trails, on the running stack."""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from trailtext.errors import BadInput, TooLarge
from trailtext.queries.trail_upload import Upload
from trailtext.records.trail import MAX_FILE_MB, UploadedTrail
from trailtext_cli.client import connect
from trailtext_cli.commands.up import DataDir, Sample

app = typer.Typer(
    help="Manage your own trails.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def add(
    file: Annotated[Path, typer.Argument(help="GPX, KML, KMZ, GeoJSON or CSV.")],
    name: Annotated[str | None, typer.Option(help="By default, the line's own name.")] = None,
    markers: Annotated[Path | None, typer.Option(help="A second file, of mile markers.")] = None,
    alias: Annotated[list[str] | None, typer.Option(help="Another name. Repeatable.")] = None,
    line: Annotated[
        list[str] | None, typer.Option(help="A line of the file to use, or '*'. Repeatable.")
    ] = None,
    credit: Annotated[str | None, typer.Option(help="Printed on maps of the trail.")] = None,
    mile_column: Annotated[
        str | None, typer.Option(help="The heading of the markers' column of miles.")
    ] = None,
    data_dir: DataDir = None,
    sample: Sample = False,
) -> None:
    """Add the trails in a file, replacing any of the same name."""
    files = {"file": _attached(file)} | ({"markers": _attached(markers)} if markers else {})
    fields = {
        "name": name,
        "alias": alias,
        "line": line,
        "credit": credit,
        "mileColumn": mile_column,
    }
    with connect(data_dir, sample=sample, temporary=False) as client:
        reply = client.request("POST", "/admin/trails", files=files, data=fields)
    upload = Upload.model_validate_json(reply.content)
    for trail in upload.trails:
        typer.echo(f"Saved {_described(trail)}")
    for note in upload.notes:
        typer.echo(note)


@app.command("list")
def list_trails(data_dir: DataDir = None, sample: Sample = False) -> None:
    """List the trails that have been added."""
    with connect(data_dir, sample=sample, temporary=False) as client:
        trails = client.trails()
    typer.echo("\n".join(sorted(map(_described, trails))) or "No trails have been added.")


@app.command()
def remove(
    name: Annotated[str, typer.Argument(help="The trail's name, alias or ID.")],
    data_dir: DataDir = None,
    sample: Sample = False,
) -> None:
    """Remove a trail."""
    with connect(data_dir, sample=sample, temporary=False) as client:
        client.request("DELETE", f"/admin/trails/{quote(name, safe='')}")
    typer.echo(f"Removed {name}.")


def _attached(path: Path) -> tuple[str, bytes]:
    try:
        with path.open("rb") as file:
            data = file.read((MAX_FILE_MB << 20) + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_MB << 20:
        raise TooLarge(f"{path} is larger than {MAX_FILE_MB} MB.")
    return path.name, data


def _described(trail: UploadedTrail) -> str:
    also = f" (also {', '.join(trail.aliases)})" if trail.aliases else ""
    facts = [f"{trail.length_miles:.1f} miles"]
    if trail.markers:
        facts.append(
            f"mile {trail.from_mile:.1f} to {trail.to_mile:.1f} by {trail.markers} markers"
        )
    if trail.gaps:
        facts.append(f"{trail.gaps} gap{'s' * (trail.gaps > 1)}")
    return f"{trail.name}{also}: {', '.join(facts)}"
