"""`trailtext restore`."""

from pathlib import Path
from typing import Annotated

import typer

from trailtext_cli.backup import restoring
from trailtext_cli.commands.backup import Sample, contents, opened
from trailtext_cli.commands.up import DataDir

File = Annotated[Path, typer.Argument(metavar="FILE", help="The archive.", dir_okay=False)]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def restore(file: File, data_dir: DataDir = None, sample: Sample = False) -> None:
    """Bring a backup into a new data directory, or a stack that holds no conversations."""
    with opened(data_dir, sample, f"read {file}", may_create=True) as runtime:
        manifest = restoring.restore(runtime, file)
    typer.echo(f"Restored the backup of {manifest.taken_at:%F %R} UTC. {contents(manifest)}")
