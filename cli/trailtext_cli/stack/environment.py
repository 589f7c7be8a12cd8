"""The environment that configures the stack's processes."""

import os
from collections.abc import Mapping
from pathlib import Path

from trailtext.settings import Settings
from trailtext.settings_files import PREFIXES, READ_FILES, gather
from trailtext_cli.stack.ports import HOST


def ambient(*, without: tuple[str, ...] = ()) -> dict[str, str]:
    """This process's environment, less the variables that start with one of these."""
    return {
        name: value for name, value in os.environ.items() if not name.upper().startswith(without)
    }


def configured(data_dir: Path | None = None) -> dict[str, str]:
    """This process's environment with the settings files added. Settings are trimmed."""
    given = {name: value for name, (value, _) in gather(data_dir).items()}
    return ambient(without=PREFIXES) | {n: v for n, v in given.items() if n.startswith(PREFIXES)}


def for_children(env: Mapping[str, str]) -> dict[str, str]:
    # With no bytecode the geo libraries take three times as long to import, at every start.
    # Celery and Flower would obey variables that were meant for some other application.
    unwanted = ("PYTHONDONTWRITEBYTECODE", "CELERY_", "FLOWER_")
    kept = {name: value for name, value in env.items() if not name.startswith(unwanted)}
    direct = ",".join(filter(None, [env.get("no_proxy") or env.get("NO_PROXY"), HOST]))
    python = {"PYTHONUNBUFFERED": "1", "PYTHONSAFEPATH": "1"}
    # glibc would keep a heap for each thread, though only one of Python's runs at a time.
    python["MALLOC_ARENA_MAX"] = env.get("MALLOC_ARENA_MAX", "1")
    # The launcher has read the files. A process that restarts must not see a later edit alone.
    return kept | python | {READ_FILES: "false", "no_proxy": direct, "NO_PROXY": direct}


def variables(**fields: object) -> dict[str, str]:
    """Settings fields as environment variables."""
    return {Settings.variable(field): str(value) for field, value in fields.items()}
