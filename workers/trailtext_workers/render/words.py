"""Everything that a map says for itself."""

from trailtext.records.map import MapRequest
from trailtext.style import Words
from trailtext.types import ACRES_PER_HECTARE, KM_PER_MILE, Language

_TABLE = {
    "map": ("Map", "Mapa"),
    "near": ("{what} near {place}", "{what} cerca de {place}"),
    "in": ("{what}: {place}", "{what}: {place}"),
    "and": ("{} and {}", "{} y {}"),
    "hazards": ("Hazards", "Peligros"),
    "sample": ("SAMPLE", "SAMPLE"),
    "you": ("You", "Usted"),
    "mile": ("mi {}", "mi {}"),
    "covered": ("Trail in hazard area", "Sendero en zona de peligro"),
    "within": ("within {}", "a menos de {}"),
    "observed": ("observed {}", "observado {}"),
    "checked": ("checked {}", "consultado {}"),
    "beyond": ("{} more off this map", "{} más fuera del mapa"),
    "none": ("{}: none reported", "{}: sin reportes"),
    "none here": ("{what}: {count} reported, off this map", "{what}: {count} fuera de este mapa"),
    "unavailable": ("{}: COULD NOT CHECK", "{}: NO SE PUDO CONSULTAR"),
    "fetching": ("{}: STILL LOADING, not shown", "{}: AÚN CARGANDO, no se muestra"),
    "not_covered": ("{}: NO DATA for this area", "{}: SIN DATOS para esta zona"),
    "not_found": ("{}: NOT SHOWN, place not found", "{}: NO SE MUESTRA, lugar no encontrado"),
    "ambiguous": ("{}: NOT SHOWN, place unclear", "{}: NO SE MUESTRA, lugar ambiguo"),
    "no all-clear": ("{}. Not an all-clear.", "{}. Puede haber peligro."),
    "stale": ("{}: OLD DATA, last known", "{}: DATOS ANTIGUOS, lo último conocido"),
    "missing": ("{what}: could not check {parts}", "{what}: no se pudo consultar {parts}"),
    "not live": (
        "Imagery is not live and shows no current fire",
        "La imagen no es en vivo y no muestra incendios actuales",
    ),
    "relief": ("Offline relief: map tiles unavailable", "Relieve sin conexión: falta el mapa base"),
    "patchy": ("Some map tiles unavailable", "Falta parte del mapa base"),
    "flat": ("3D terrain unavailable", "Terreno 3D no disponible"),
    "tilted": ("Tilted view: scale true at centre", "Vista inclinada: escala del centro"),
    "acres": ("{} acres", "{} acres"),
}
WORDS: dict[str, Words] = {key: {"en": en, "es": es} for key, (en, es) in _TABLE.items()}


def pick(words: Words, language: Language) -> str:
    return words.get(language) or words.get("en", "")


def say(key: str, language: Language, *values: object, **named: object) -> str:
    return pick(WORDS[key], language).format(*values, **named)


def number(value: float, language: Language) -> str:
    """Whole from ten up. A comma would read as a decimal point in Spanish."""
    text = f"{value:,.0f}" if value >= 10 else f"{value:.1f}".removesuffix(".0")
    return text.replace(",", " ") if language == "es" else text


def distance(miles: float, request: MapRequest) -> str:
    length = miles * KM_PER_MILE if request.units == "km" else miles
    return f"{number(length, request.language)} {request.units}"


def area(acres: float, request: MapRequest) -> str:
    size = acres / ACRES_PER_HECTARE if request.units == "km" else acres
    figure = number(size, request.language) if size >= 0.1 else "<0.1"
    if request.units == "km":
        return f"{figure} ha"
    return "1 acre" if figure == "1" else say("acres", request.language, figure)
