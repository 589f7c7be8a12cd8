"""`trailtext up`: the whole service in the foreground."""

import contextlib
import signal
from pathlib import Path
from typing import Annotated

import typer

from trailtext.settings import load_settings
from trailtext.sources.registry import sources
from trailtext_cli.stack.environment import configured
from trailtext_cli.stack.home import FLOWER_PASSWORD
from trailtext_cli.stack.launcher import FLOWER_USER, Stack
from trailtext_cli.stack.ports import HOST
from trailtext_cli.stack.signals import interruptible

DataDir = Annotated[
    Path | None,
    typer.Option(
        help="Where the stack keeps its data.",
        show_default="TRAILTEXT_DATA_DIR, or ~/.local/share/trailtext",
        metavar="DIR",
    ),
]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The API's port.")]
Sample = Annotated[
    bool, typer.Option("--sample", help="Use made-up fires, with no network. Stamped SAMPLE.")
]


def up(
    port: Port = 8000,
    data_dir: DataDir = None,
    sample: Sample = False,
) -> None:
    """Run Redis, MinIO, the API, the workers, the scheduler and Flower, until stopped."""
    settings = load_settings(data_dir)
    for field in sorted({"redis_url", "s3_url"} & settings.model_fields_set):
        _warn(f"Ignoring {settings.variable(field)}: this command runs its own stores.")
    sources(settings)  # a faulty source or plug-in is told once, before anything starts
    env = configured(data_dir)
    stack = Stack(
        data_dir or settings.data_dir, port=port, sample=sample, inherit=env, report=_warn
    )
    typer.echo(f"Starting Trailtext in {stack.home.path}")
    with contextlib.suppress(KeyboardInterrupt), interruptible(), stack:
        typer.echo(_summary(stack))
        while True:
            signal.pause()
    typer.echo("Stopped.")


def _warn(message: str) -> None:
    typer.echo(message, err=True)


def _summary(stack: Stack) -> str:
    settings = stack.settings
    planner = "the keyword planner (ANTHROPIC_API_KEY is not set)"
    rows = {
        "Console": f"{stack.url}/console",
        "API": stack.url,
        "API docs": f"{stack.url}/docs",
        "Flower": f"{stack.flower_url} (user {FLOWER_USER}, password {FLOWER_PASSWORD})",
        "Redis": f"redis://{HOST}:{stack.redis.port}",
        "MinIO": stack.minio.url,
        "Credentials": f"{stack.home.credentials_file} (unless you set your own)",
        "Logs": stack.home.log_dir,
        "Feeds": "SAMPLE: every fire is made up" if settings.sample else "live",
        "Answers from": settings.model if settings.anthropic_api_key else planner,
        "SMS webhook": f"{settings.public_url}/sms"
        if settings.has_twilio
        else "off (no Twilio keys)",
    }
    lines = [f"  {name:<14}{value}" for name, value in rows.items()]
    return "\n".join([*lines, "Ready. Text it with `trailtext ask`; stop it with Ctrl-C."])
