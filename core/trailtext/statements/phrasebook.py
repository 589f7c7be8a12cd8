"""Fixed sentences by name. Each is true whatever stands beside it.

The built-in ones are the catalogues' `phrase.*` messages. An operator adds more in TOML.
"""

import functools
import re
import tomllib
from pathlib import Path
from typing import Annotated

from anyascii import anyascii
from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from trailtext import locales
from trailtext.arguments import explain
from trailtext.channels import gsm
from trailtext.decoding import decode
from trailtext.errors import BadInput, Misconfigured
from trailtext.hazards import ALERT, CLOSURE, HEAT, ORDER, PLANNED_BURN, WILDFIRE
from trailtext.settings import Settings
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.voice import Voice
from trailtext.style import Words

_NAME = re.compile(r"[a-z]+(?:_[a-z0-9]+)*")
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_SAY_911 = ("danger_line", "crisis_988")
"""They share a key with the 911 line for someone inside a fire, so that only one is sent."""
DEFINITIONS = {
    ORDER.name: "order_means",
    ALERT.name: "red_flag_means",
    HEAT.name: "heat_means",
    PLANNED_BURN.name: "planned_burn_means",
    CLOSURE.name: "closed_means",
}
"""The entry that explains each kind of hazard."""
_LEVEL_1 = re.compile(r"(?i)level 1|be ready")


class OwnPhrase(BaseModel):
    """An operator's entry."""

    model_config = ConfigDict(extra="forbid")

    text: _Text | dict[str, _Text]
    """One sentence or two, in English or by language."""
    about: str = ""
    """When the model should use it."""
    cues: list[_Text] = []
    """Words that make the keyword planner send it."""

    @property
    def words(self) -> Words:
        return {locales.ENGLISH: self.text} if isinstance(self.text, str) else self.text

    def is_cued_by(self, text: str) -> bool:
        said = anyascii(text).lower()
        return any(re.search(rf"\b{re.escape(anyascii(c).lower())}\b", said) for c in self.cues)


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    phrases: dict[str, OwnPhrase] = {}


@functools.cache
def built_in() -> list[str]:
    keys = (str(message.id) for message in locales.catalogue(locales.ENGLISH))
    return [key.split(".")[1] for key in keys if key.startswith("phrase.") and key.count(".") == 1]


def is_explanation(name: str) -> bool:
    """Whether the entry says what a term means or how to use the service."""
    return name in built_in() and (name.endswith("_means") or name.startswith("how_to_"))


def definition_of(statement: Statement) -> str | None:
    """The name of the entry that explains the term which a statement uses."""
    hazard = statement.hazard
    if hazard is None:
        return "aqi_means" if "air" in statement.answers else None
    if hazard.kind == WILDFIRE.name:
        return None if hazard.contained is None else "contained_means"
    if hazard.kind == ALERT.name and "Red Flag" not in hazard.name:
        return None
    if hazard.level == "warning":
        return "warning_means"
    if hazard.level == "other" and _LEVEL_1.search(hazard.status or ""):
        return "ready_means"
    return DEFINITIONS.get(hazard.kind) if hazard.level in (None, "order") else None


def phrase(name: str, voice: Voice, need: Need = Need.WANTED, **values: object) -> Statement:
    """A built-in entry."""
    forms = voice.forms(f"phrase.{name}", **values)
    squeezed = f"phrase.{name}.squeezed"
    return Statement(
        "phrase",
        "911" if name in _SAY_911 else name,
        forms,
        Rank.ADVICE,
        need,
        squeezed=[voice.say(squeezed)] if locales.has(squeezed) else [],
    )


def look_up(name: str, voice: Voice, settings: Settings, example: Words) -> Statement | None:
    """Any entry. The operator's wording of a built-in name replaces ours.

    `example` is a mile of the home trail.
    """
    if (own := own_phrases(settings).get(name)) and name != "danger_line":
        return Statement("phrase", name, [voice.pick(own.words)], Rank.ADVICE)
    if name not in built_in():
        return None
    return phrase(name, voice, example=voice.pick(example))


def own_phrases(settings: Settings) -> dict[str, OwnPhrase]:
    return _read(settings.phrasebook_file) if settings.phrasebook_file else {}


@functools.cache
def _read(path: Path) -> dict[str, OwnPhrase]:
    where = f"TRAILTEXT_PHRASEBOOK_FILE ({path})"
    try:
        phrases = _File.model_validate(tomllib.loads(decode(path.read_bytes()))).phrases
    except (OSError, BadInput, tomllib.TOMLDecodeError) as error:
        raise Misconfigured(f"{where} cannot be read: {error}") from None
    except ValidationError as error:
        raise Misconfigured(f"{where}: {explain(error)}") from None
    for name, entry in phrases.items():
        if not _NAME.fullmatch(name) or re.fullmatch(r"s\d+|report|forward", name):
            raise Misconfigured(f"{where}: name {name!r} in lower case, such as bear_canisters.")
        if locales.ENGLISH not in entry.words:
            raise Misconfigured(f"{where}: {name} needs an English text (en).")
        for language, text in entry.words.items():
            if (length := gsm.length(gsm.plain(text))) > gsm.SATELLITE_LIMIT:
                raise Misconfigured(
                    f"{where}: {name} has {length} characters in {language}, and a satellite "
                    f"message holds {gsm.SATELLITE_LIMIT}."
                )
    return phrases
