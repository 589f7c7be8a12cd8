"""Distances, sizes, times and places, as one reader is told them."""

import math
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self

from babel.numbers import format_decimal

from trailtext import locales
from trailtext.channels import gsm
from trailtext.locales.clock import clock, day
from trailtext.records.conversation import Conversation
from trailtext.records.place import Place, Position
from trailtext.style import Words
from trailtext.types import ACRES_PER_HECTARE, KM_PER_MILE, Language, Units

_CLOSE_ENOUGH = 0.05
"""Of a mile. A range's end this near a marker is at it, so that 2419.97 is told as 2420."""


@dataclass(frozen=True)
class Voice:
    now: datetime
    language: Language = locales.ENGLISH
    units: Units = "mi"
    terse: bool = False
    """For a satellite messenger, where every character counts."""
    timezone: str = "UTC"

    @classmethod
    def of(cls, reader: Conversation, now: datetime) -> Self:
        return cls(now, reader.language, reader.units, reader.device == "satellite")

    @property
    def limit(self) -> int:
        return gsm.SATELLITE_LIMIT if self.terse else gsm.PHONE_LIMIT

    def at(self, place: Place) -> Self:
        """The same voice, giving times as they are at a place."""
        return replace(self, timezone=place.timezone)

    def say(self, key: str, /, **values: object) -> str:
        """A message of the catalogue, or its `.terse` variant for a satellite messenger."""
        is_terse = self.terse and locales.has(f"{key}.terse")
        return locales.say(f"{key}.terse" if is_terse else key, self.language, **values)

    def forms(self, key: str, /, **values: object) -> list[str]:
        """A message, and its `.short` variant if it has one."""
        keys = [key, f"{key}.short"] if locales.has(f"{key}.short") else [key]
        return [self.say(each, **values) for each in keys]

    def pick(self, phrase: Words) -> str:
        return locales.pick(phrase, self.language)

    def number(self, amount: float, decimals: int = 0, *, grouped: bool = True) -> str:
        pattern = (self.say("format.number") if grouped else "0") + (
            "." + "#" * decimals if decimals else ""
        )
        return format_decimal(amount, pattern, locale=self.say("format.number_locale"))

    def distance(self, miles: float) -> str:
        """In tenths up to ten, where they matter."""
        amount = miles * KM_PER_MILE if self.units == "km" else miles
        figure = self.number(max(amount, 0.1), 1 if amount < 10 else 0)
        unit = "units.km" if self.units == "km" else "units.miles"
        return self.say(unit, figure=figure, count=1 if figure == "1" else max(round(amount), 2))

    def compass(self, direction: str) -> str:
        """One of the sixteen points."""
        if locales.has(f"compass.{direction}") and not self.terse:
            return self.say(f"compass.{direction}")
        return "".join(self.say(f"compass.letter.{letter}") for letter in direction)

    def away(self, miles: float, direction: str | None, of: str | None = None) -> str:
        """As in "3 mi E of Etna, CA"."""
        key = "away" + (".bearing" if direction else "") + (".of" if of else "")
        way = direction and self.compass(direction)
        return self.say(key, distance=self.distance(miles), direction=way, place=of)

    def mile(self, first: float, last: float | None = None) -> str:
        """A trail mile, or a range rounded outwards. Markers stay in miles for every reader."""
        low = math.floor(first + _CLOSE_ENOUGH)
        high = low if last is None or last == first else math.ceil(last - _CLOSE_ENOUGH)
        return self.say("units.marker", miles=f"{low}-{high}" if high > low else f"{first:.0f}")

    def size(self, acres: float) -> str:
        amount = acres / ACRES_PER_HECTARE if self.units == "km" else acres
        figure = self.number(max(amount, 0.01), 0 if amount >= 10 else 1 if amount >= 1 else 2)
        unit = "units.hectares" if self.units == "km" else "units.acres"
        return self.say(unit, figure=figure, count=1 if figure == "1" else max(round(amount), 2))

    def speed(self, *mph: float) -> str:
        scale, key = (KM_PER_MILE, "units.kmh") if self.units == "km" else (1, "units.mph")
        return self.say(key, figure="-".join(f"{each * scale:.0f}" for each in sorted(set(mph))))

    def time(self, moment: datetime) -> str:
        """A clock time, with its date unless that is today. Days off, the date is enough."""
        if abs(self.now - moment) > timedelta(days=2):
            return self.date(moment)
        return clock(moment, self.timezone, self.language, now=self.now)

    def date(self, moment: datetime) -> str:
        return day(moment, self.timezone, self.language, now=self.now)

    def age(self, moment: datetime) -> str:
        minutes = max(round((self.now - moment).total_seconds() / 60), 1)
        if minutes < 60:
            return self.say("units.minutes", count=minutes)
        if minutes < 48 * 60:
            return self.say("units.hours", count=round(minutes / 60))
        return self.say("units.days", count=round(minutes / 1440))

    def place(self, place: Place, *, landmark: bool = False) -> str:
        """With `landmark`, a mile or coordinates get a name by which the reader can confirm it."""
        stretch, name = place.stretch, self.pick(place.names) or place.name
        if stretch and place.given_as != "name":
            miles = self.mile(stretch.from_mile, stretch.to_mile)
            name = self.say("place.on_trail", trail=stretch.trail_name, miles=miles)
        elif place.given_as == "coordinates" and self.terse:
            name = str(Position(lat=place.lat, lon=place.lon))
        if not (landmark and place.near):
            return name
        return self.say("place.at" if stretch else "place.near", place=name, landmark=place.near)

    def listed(self, items: list[str]) -> str:
        return ", ".join(dict.fromkeys(items))

    def either(self, items: list[str]) -> str:
        """As a list that follows a "not"."""
        *most, last = dict.fromkeys(items or [""])
        return self.say("list.or", most=self.listed(most), last=last) if most else last


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def sentence(words: str) -> str:
    return f"{capitalised(words)}."


def aside(*parts: str | None) -> str:
    """The parts that are given, in brackets, to follow other words."""
    given = ", ".join(filter(None, parts))
    return f" ({given})" if given else ""
