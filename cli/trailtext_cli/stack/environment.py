"""The environment that configures the stack's processes."""

import os
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_settings import PydanticBaseSettingsSource

from trailtext.settings import PREFIX, Settings, misconfigured
from trailtext_cli.stack.ports import HOST

SETTING_PREFIXES = (PREFIX, "ANTHROPIC_", "TWILIO_")


def ambient(*, without: tuple[str, ...] = ()) -> dict[str, str]:
    """This process's environment, less the variables that start with one of these."""
    return {
        name: value for name, value in os.environ.items() if not name.upper().startswith(without)
    }


def for_children(env: Mapping[str, str]) -> dict[str, str]:
    # With no bytecode the geo libraries take three times as long to import, at every start.
    # Celery and Flower would obey variables that were meant for some other application.
    unwanted = ("PYTHONDONTWRITEBYTECODE", "CELERY_", "FLOWER_")
    kept = {name: value for name, value in env.items() if not name.startswith(unwanted)}
    direct = ",".join(filter(None, [env.get("no_proxy") or env.get("NO_PROXY"), HOST]))
    python = {"PYTHONUNBUFFERED": "1", "PYTHONSAFEPATH": "1"}
    return kept | python | {"no_proxy": direct, "NO_PROXY": direct}


def variables(**fields: object) -> dict[str, str]:
    """Settings fields as environment variables."""
    return {Settings.variable(field): str(value) for field, value in fields.items()}


class _Given(Settings):
    """Settings from arguments alone."""

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: Any, init_settings: PydanticBaseSettingsSource, *args: Any, **kwargs: Any
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return (init_settings,)


def settings_from(env: Mapping[str, str]) -> Settings:
    """The settings that a process with this environment reads."""
    given = {name.upper(): value for name, value in env.items() if value}
    names = {Settings.variable(field): field for field in Settings.model_fields}
    values: dict[str, Any] = {field: given[name] for name, field in names.items() if name in given}
    try:
        return _Given(**values)
    except ValidationError as error:
        raise misconfigured(error) from None
