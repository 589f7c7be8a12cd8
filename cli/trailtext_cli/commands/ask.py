"""`trailtext ask`: text the service from a terminal."""

import sys
import tempfile
from collections.abc import Iterator
from typing import Annotated

import typer

from trailtext.errors import BadInput
from trailtext_cli.client import AdminClient, connect
from trailtext_cli.commands.up import DataDir, Sample

SENDER = "+12025550101"
# A western longitude starts with a minus sign, and is no option.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def ask(
    text: Annotated[list[str] | None, typer.Argument(help="The text. Omit it to chat.")] = None,
    sender: Annotated[str, typer.Option("--from", help="The number to text from.")] = SENDER,
    data_dir: DataDir = None,
    sample: Sample = False,
    operator: Annotated[
        bool, typer.Option("--operator", help="Ask as the operator, with the operator's tools.")
    ] = False,
) -> None:
    """Text the running stack, or a temporary one, and print each reply."""
    for word in text or []:
        if word.startswith("--") and word[2:3].isalpha():
            raise BadInput(f"No such option: {word}")
    with connect(data_dir, sample=sample) as client:
        for message in [" ".join(text)] if text else _chat():
            for reply in client.text(sender, message, operator=operator).replies:
                if reply.body:
                    typer.echo(reply.body)
                if reply.map_url:
                    typer.echo(f"Map: {_keep(client, reply.map_url)}")


def _chat() -> Iterator[str]:
    prompt = "> " if sys.stdin.isatty() else ""
    if prompt:
        typer.echo("Type a text and press Enter. Ctrl-D ends the chat.")
    while True:
        try:
            line = input(prompt).strip()
        except EOFError:
            return
        if line:
            yield line


def _keep(client: AdminClient, map_url: str) -> str:
    """The link, or a file where the link would die with a temporary stack."""
    if not client.temporary:
        return map_url
    with tempfile.NamedTemporaryFile(
        prefix="trailtext-map-", suffix=map_url[-4:], delete=False
    ) as file:
        file.write(client.picture(map_url))
    return file.name
