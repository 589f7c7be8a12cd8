"""`trailtext demo`: one question through the whole stack."""

import json
import math
import os
import textwrap
import time
from pathlib import Path
from typing import Annotated

import typer
from pydantic import JsonValue
from rich import box
from rich.console import Console
from rich.table import Table

from trailtext.errors import BadInput, Unavailable
from trailtext.settings_files import PREFIXES
from trailtext_cli.client import AdminClient, ShownCall, ShownExchange, temporary_stack
from trailtext_cli.commands.ask import SENDER
from trailtext_cli.stack.environment import ambient

QUESTION = "show me wildfires near the PCT in Washington"
BYTES_PER_TOKEN = 4
_FEEDS_WAIT_S = 30


def demo(
    live: Annotated[
        bool, typer.Option("--live", help="Use today's real feeds, and keys in the environment.")
    ] = False,
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="Where to save the map.")
    ] = Path("map.jpg"),
) -> None:
    """Start everything, text it, print the conversation, save the map and stop."""
    if not os.access(output if output.exists() else output.parent, os.W_OK):
        raise BadInput(f"Cannot write {output}. Choose another place with --output.")
    console = Console(markup=False, highlight=False, emoji=False)
    data = "today's real feeds" if live else "SAMPLE data: every fire is made up"
    console.print(f"Trailtext demo, on {data}.", style="bold")
    console.print("Starting Redis, MinIO, the API, the workers, the scheduler and Flower...")
    inherit = ambient(without=("TRAILTEXT_SAMPLE",) if live else PREFIXES)
    started = time.monotonic()
    with temporary_stack(sample=not live, inherit=inherit, flower=True) as stack:
        client = AdminClient(stack.url, stack.settings.secret("admin_token"))
        _wait_for_feeds(client)
        console.print(f"Ready in {time.monotonic() - started:.0f} s.\n")
        _say(console, "Hiker", QUESTION)
        exchange = client.text(SENDER, QUESTION)
        _print_exchange(console, exchange)
        if links := [reply.map_url for reply in exchange.replies if reply.map_url]:
            picture = client.picture(links[0])
            output.write_bytes(picture)
        _print_tokens(console, exchange.calls, _geojson_bytes(client))
    if not links:
        raise Unavailable("The answer came without a map. `trailtext doctor` may say why.")
    console.print(f"\nSaved {output} ({len(picture) / 1000:.0f} kB).", style="bold", soft_wrap=True)
    if any(_field(call.result, "status") == "unavailable" for call in exchange.calls):
        raise Unavailable("A feed could not be read. `trailtext doctor` says why.")


def _wait_for_feeds(client: AdminClient) -> None:
    """An answer waits only briefly for a lesser feed, which on a slow machine is not yet read."""
    deadline = time.monotonic() + _FEEDS_WAIT_S
    while time.monotonic() < deadline:
        feeds = client.request("GET", "/admin/feeds", params={"limit": 200}).json()["items"]
        timed = [feed for feed in feeds if feed["scheduled"]]
        if timed and all(feed["fetchedAt"] or feed["error"] for feed in timed):
            return
        time.sleep(0.2)


def _compact(value: JsonValue) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _field(result: JsonValue, name: str) -> str:
    return str(result.get(name, "")) if isinstance(result, dict) else ""


def _tokens(size_bytes: int) -> int:
    return math.ceil(size_bytes / BYTES_PER_TOKEN)


def _say(console: Console, speaker: str, words: str) -> None:
    console.print(f"{speaker}:", style="bold")
    for line in words.splitlines():
        console.print(textwrap.indent(textwrap.fill(line, console.width - 2), "  "))
    console.print()


def _print_exchange(console: Console, exchange: ShownExchange) -> None:
    for call in exchange.calls:
        console.print(f"  {call.name} {_compact(call.arguments)}", style="cyan", soft_wrap=True)
        console.print(f"    -> {_compact(call.result)}", style="dim", soft_wrap=True)
    console.print()
    lines = [f"[map] {reply.body}" if reply.map_url else reply.body for reply in exchange.replies]
    _say(console, "Trailtext", "\n".join(lines))


def _geojson_bytes(client: AdminClient) -> dict[str, int]:
    """The size as GeoJSON of each layer that holds data, by ID."""
    sizes = {}
    for layer in client.request("GET", "/admin/layers").json()["items"]:
        if layer.get("blob"):
            path = f"/admin/conversations/{layer['scope']}/layers/{layer['id']}/download"
            download = client.request("GET", path, params={"format": "geojson"})
            sizes[layer["id"]] = len(download.content)
    return sizes


def _print_tokens(console: Console, calls: list[ShownCall], geojson_bytes: dict[str, int]) -> None:
    seen = [_tokens(len(_compact(call.result).encode())) for call in calls]
    kept = [_tokens(geojson_bytes.get(_field(call.result, "layerId"), 0)) for call in calls]
    table = Table(box=box.SIMPLE, show_footer=True, show_edge=False)
    table.add_column("Tokens", "total")
    table.add_column("in the result", f"{sum(seen):,}", justify="right")
    table.add_column("as GeoJSON", f"{sum(kept):,}", justify="right")
    for call, result_tokens, geojson_tokens in zip(calls, seen, kept, strict=True):
        table.add_row(
            call.name, f"{result_tokens:,}", f"{geojson_tokens:,}" if geojson_tokens else ""
        )
    console.print(table)
    console.print(f"Tokens are estimated as bytes / {BYTES_PER_TOKEN}.", style="dim")
