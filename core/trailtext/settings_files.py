"""Collects variables from the environment and the settings files, and notes where each was set."""

import difflib
import io
import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from trailtext.decoding import decode
from trailtext.errors import BadInput, Misconfigured

PREFIX = "TRAILTEXT_"
PREFIXES = (PREFIX, "ANTHROPIC_", "TWILIO_")
ENVIRONMENT = "the environment"
DEFAULT_DATA_DIR = Path("~/.local/share/trailtext")
READ_FILES = "TRAILTEXT_SETTINGS_FILES"

_DATA_DIR = "TRAILTEXT_DATA_DIR"
_PATHS = (
    _DATA_DIR,
    "TRAILTEXT_SOURCES_FILE",
    "TRAILTEXT_PHRASEBOOK_FILE",
    "TRAILTEXT_SENTENCE_MODEL_DIR",
)
"""These are relative to the file that sets them."""
_CURLY_QUOTES = "“”‘’"
_OFF = ("0", "off", "f", "false", "n", "no")


class Given(NamedTuple):
    value: str
    origin: str
    """`ENVIRONMENT`, or the path of a file."""


def gather(data_dir: Path | None = None) -> dict[str, Given]:
    """Every variable that has a value. The environment wins, then `.env`, then `settings.env`."""
    given = _trimmed(os.environ, ENVIRONMENT)
    if READ_FILES in given and given[READ_FILES].value.lower() in _OFF:
        return given
    given = _read(Path(".env").absolute()) | given
    if data_dir is None:
        data_dir = Path(given[_DATA_DIR].value) if _DATA_DIR in given else DEFAULT_DATA_DIR
    return _read(data_dir.expanduser().absolute() / "settings.env") | given


def read_files(data_dir: Path) -> dict[str, Given]:
    """What a process would be given if it had nothing in its environment."""
    return _read(data_dir / "settings.env") | _read(Path(".env").absolute())


def unknown_names(given: Mapping[str, Given], known: Collection[str]) -> Iterator[str]:
    """A sentence about each variable that seems meant for Trailtext but is not a setting."""
    for name, (_, origin) in sorted(given.items()):
        if name in known:
            continue
        if name.startswith(PREFIX):
            # The shared prefix would make every name look alike.
            short = {other.removeprefix(PREFIX): other for other in known}
            like = difflib.get_close_matches(name.removeprefix(PREFIX), short, 1, 0.5)
            advice = f"Did you mean {short[like[0]]}?" if like else "Remove it."
        elif origin != ENVIRONMENT and (
            like := [other for other in known if other == PREFIX + name]
            or difflib.get_close_matches(name, known, 1, 0.7)
        ):
            advice = f"Did you mean {like[0]}?"
        else:
            continue
        yield f"{name} in {origin} is not a setting. {advice}"


def _trimmed(variables: Mapping[str, str | None], origin: str) -> dict[str, Given]:
    values = {name.upper(): (value or "").strip() for name, value in variables.items()}
    return {name: Given(value, origin) for name, value in values.items() if value}


def _read(path: Path) -> dict[str, Given]:
    if not os.path.isfile(path):  # noqa: PTH113 (`Path.is_file` raises in a closed folder)
        if os.path.isfile(f"{path}.txt"):  # noqa: PTH113
            raise Misconfigured(f"{path}.txt is not read. Rename it to {path.name}.")
        return {}
    try:
        # Text copied from a web page has no-break spaces.
        text = decode(path.read_bytes()).replace("\xa0", " ")
    except OSError as error:
        raise Misconfigured(f"{path} cannot be read: {error.strerror}.") from None
    except BadInput as error:
        raise Misconfigured(f"{path}: {error}") from None
    values = dotenv_values(stream=io.StringIO("".join(_assignments(text, path))))
    unquoted = {name: (value or "").strip().strip(_CURLY_QUOTES) for name, value in values.items()}
    given = _trimmed(unquoted, str(path))
    for name in given.keys() & _PATHS:
        given[name] = Given(str(path.parent / Path(given[name].value).expanduser()), str(path))
    return given


def _assignments(text: str, path: Path) -> Iterator[str]:
    """A `.env` may belong to another program, so only a broken line of ours is an error."""
    for line in parse_stream(io.StringIO(text, newline=None)):
        source = line.original.string
        is_broken = line.error or (line.key is not None and line.value is None)
        if not is_broken:
            yield source
        elif any(prefix in source.upper() for prefix in PREFIXES):
            blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
            raise Misconfigured(
                f"{path}, line {line.original.line + blank_lines}: write each setting as "
                "NAME=value on a line of its own, and close any quotes."
            )
