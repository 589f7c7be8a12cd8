"""The one table of states, territories and provinces: names, coverage, and who to ask there."""

import csv
from dataclasses import dataclass
from importlib.resources import files

from babel.lists import format_list

from trailtext.locales import LANGUAGES, say, words
from trailtext.types import Language


@dataclass(frozen=True)
class Jurisdiction:
    code: str
    """The postal code."""
    name: str
    country: str
    """The ISO code."""
    covered: bool
    """Whether a feed lists its fires."""
    ask: str
    """Who issues its evacuation orders: the end of a catalogue key under `jurisdiction.ask`."""
    aliases: tuple[str, ...]
    fips: str
    """The two digits that start its counties' codes, in the US."""


def _read() -> dict[str, Jurisdiction]:
    table = files("trailtext.geography").joinpath("data/jurisdictions.csv").read_text("utf-8")
    return {
        row["code"]: Jurisdiction(
            row["code"],
            row["name"],
            row["country"],
            row["covered"] == "yes",
            row["ask"],
            tuple(filter(None, row["aliases"].split(";"))),
            row["fips"],
        )
        for row in csv.DictReader(table.splitlines())
    }


JURISDICTIONS = _read()
COVERED = frozenset(code for code, row in JURISDICTIONS.items() if row.covered)


def codes_in(country: str) -> frozenset[str]:
    return frozenset(code for code, row in JURISDICTIONS.items() if row.country == country)


def state_of_fips(digits: str) -> str | None:
    return next(
        (code for code, row in JURISDICTIONS.items() if digits and row.fips == digits), None
    )


def coverage() -> dict[Language, str]:
    """Where fires are listed, in each language: "the US and Canada"."""

    def parts(language: Language) -> list[str]:
        named = []
        for country in dict.fromkeys(row.country for row in JURISDICTIONS.values()):
            codes = codes_in(country)
            whole = [say(f"jurisdiction.country.{country}", language)]
            named += whole if codes <= COVERED else sorted(codes & COVERED)
        return named

    return {language: format_list(parts(language), locale=language) for language in LANGUAGES}


def who_to_ask(code: str | None) -> dict[Language, str]:
    """Who issues evacuation orders there, in each language. It completes "Ask ..."."""
    row = JURISDICTIONS.get(code or "")
    return words(f"jurisdiction.ask.{row.ask if row else 'local'}")


def country_named(word: str) -> str | None:
    """The ISO code, if this lower-case word names a country of the table."""
    return {"usa": "US", "america": "US", "canada": "CA"}.get(word)
