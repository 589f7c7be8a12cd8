"""Distances, sizes, times and places, as one reader is told them."""

import math
import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self

from trailtext.locales.clock import clock, day
from trailtext.records.conversation import Conversation
from trailtext.records.place import Place
from trailtext.types import ACRES_PER_HECTARE, KM_PER_MILE, Language, Units

_SPANISH_POINTS = {
    "N": "norte",
    "NE": "noreste",
    "E": "este",
    "SE": "sureste",
    "S": "sur",
    "SW": "suroeste",
    "W": "oeste",
    "NW": "noroeste",
}


@dataclass(frozen=True)
class Voice:
    now: datetime
    language: Language = "en"
    units: Units = "mi"
    terse: bool = False
    """For a satellite messenger, where every character counts."""
    timezone: str = "UTC"

    @classmethod
    def of(cls, reader: Conversation, now: datetime) -> Self:
        return cls(now, reader.language, reader.units, reader.device == "satellite")

    def at(self, place: Place) -> Self:
        """The same voice, giving times as they are at a place."""
        return replace(self, timezone=place.timezone)

    def say(self, en: str, es: str) -> str:
        return es if self.language == "es" else en

    def distance(self, miles: float) -> str:
        """In tenths up to ten, where they matter."""
        amount = miles * KM_PER_MILE if self.units == "km" else miles
        figure = f"{max(round(amount, 1), 0.1):g}" if amount < 10 else f"{amount:.0f}"
        if self.terse:
            return f"{figure}{self.units}"
        if self.language == "es" and self.units == "mi":
            return f"{figure} {'milla' if figure == '1' else 'millas'}"
        return f"{figure} {self.units}"

    def compass(self, direction: str) -> str:
        if self.language == "en":
            return direction
        letters = direction.replace("W", "O")
        return letters if self.terse else _SPANISH_POINTS.get(direction, letters)

    def away(self, miles: float, direction: str | None, of: str | None = None) -> str:
        """As in "3 mi E of Etna, CA", or "a 3 millas al este de Etna, CA"."""
        far = self.distance(miles)
        if direction is None:
            return self.say(
                f"{far} from {of}" if of else f"{far} away", f"a {far} de {of or 'allí'}"
            )
        way = self.compass(direction)
        words = self.say(f"{far} {way}", f"a {far} al {way}")
        return f"{words} {self.say('of', 'de')} {of}" if of else words

    def mile(self, first: float, last: float | None = None) -> str:
        """A trail mile, or a range rounded outwards. Markers stay in miles for every reader."""
        word = "mi" if self.terse else self.say("mile", "milla")
        if last is None or last == first:
            return f"{word} {first:.0f}"
        return f"{word} {math.floor(first)}-{math.ceil(last)}"

    def size(self, acres: float) -> str:
        amount = acres / ACRES_PER_HECTARE if self.units == "km" else acres
        # Spanish writes a comma where English writes a decimal point.
        grouping = "," if self.language == "en" and not self.terse else ""
        figure = f"{amount:{grouping}.0f}" if amount >= 10 else f"{amount:.2g}"
        if self.units == "km":
            return f"{figure}ha" if self.terse else f"{figure} ha"
        return f"{figure}ac" if self.terse else f"{figure} acre{'' if figure == '1' else 's'}"

    def time(self, moment: datetime) -> str:
        """A clock time, with its date unless that is today. Days off, the date is enough."""
        if abs(self.now - moment) > timedelta(days=2):
            return day(moment, self.timezone, self.language)
        return clock(moment, self.timezone, self.language, now=self.now)

    def age(self, moment: datetime) -> str:
        minutes = max(round((self.now - moment).total_seconds() / 60), 1)
        if minutes < 60:
            return f"{minutes} min"
        hours = round(minutes / 60)
        if self.terse:
            return f"{hours}h"
        return f"{hours} {self.say('hour', 'hora')}{'' if hours == 1 else 's'}"

    def place(self, place: Place, *, landmark: bool = False) -> str:
        """With `landmark`, a mile or coordinates get a name by which the reader can confirm it."""
        name = place.name
        if place.stretch:
            name = re.sub(r"(?<= )mile(?= \d)", self.mile(0).split()[0], name)
            if self.language == "es":
                for en, es in (("in", "en"), ("near", "cerca de"), ("to", "a")):
                    name = name.replace(f" {en} ", f" {es} ")
                name = name.replace(" Section ", " Sección ")
        if self.terse:
            name = re.sub(r"^(-?\d+\.\d+), ", r"\1,", name)
        if not (landmark and place.near):
            return name
        if place.stretch:
            return f"{name} ({place.near})"
        return f"{name} ({self.say('near', 'cerca de')} {place.near})"


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."
