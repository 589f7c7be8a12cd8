"""Numbers, lengths, areas and places as a map's reader writes them."""

from functools import lru_cache

from babel.numbers import format_decimal

from trailtext.locales import pick, say
from trailtext.records.map import MapRequest
from trailtext.records.place import Place
from trailtext.types import ACRES_PER_HECTARE, KM_PER_MILE, Language
from trailtext_workers.render.drawing.text import plain


@lru_cache(maxsize=1000)
def number(value: float, language: Language, pattern: str | None = None) -> str:
    """Whole from ten up, unless a Babel pattern is given."""
    pattern = pattern or ("#,##0" if value >= 10 else "0.#")
    grouped = format_decimal(value, pattern, locale=language)
    # Where a dot groups thousands, a reader used to US figures would take it for a decimal point.
    return grouped.replace(".", " ") if "," in format_decimal(0.5, locale=language) else grouped


def length(value: float, unit: str, language: Language) -> str:
    """`unit` is mi, km, ft or m."""
    return say(f"map.unit.{unit}", language, figure=number(value, language))


def distance(miles: float, request: MapRequest) -> str:
    value = miles * KM_PER_MILE if request.units == "km" else miles
    return length(value, request.units, request.language)


def area(acres: float, request: MapRequest) -> str:
    language, metric = request.language, request.units == "km"
    size = acres / ACRES_PER_HECTARE if metric else acres
    figure = number(size, language) if size >= 0.1 else f"<{number(0.1, language)}"
    count = 1 if round(size, 1) == 1 else max(2, round(size))
    return say("map.unit.ha" if metric else "map.unit.acres", language, figure=figure, count=count)


def place_name(place: Place, language: Language) -> str:
    return plain(pick(place.names, language) or place.name)
