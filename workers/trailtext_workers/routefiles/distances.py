"""Finds the column or field that holds trail miles, and reads its numbers."""

import re
from collections.abc import Iterable

from anyascii import anyascii

from trailtext.errors import BadInput
from trailtext.types import KM_PER_MILE, METRES_PER_MILE
from trailtext_workers.routefiles.contents import RouteFile
from trailtext_workers.routefiles.feature import label

_MILES = r"(trail|nobo|sobo)?(miles?|mileage|millas?|mi|mp|mm)(marker|post|point|nobo|sobo)?s?"
_KM = r"(trail)?(kms?|kilomet(er|re|ro)s?)(marker|post)?"
_DISTANCE = r"dist|distance|distancia|chainage"
_UNITS_IN_A_MILE = {
    _MILES: 1.0,
    _KM: KM_PER_MILE,
    r"m|met(er|re|ro)s": METRES_PER_MILE,
    r"ft|feet": 5280.0,
}
_NOT_FROM_THE_START = r"to|next|prev|previous|last|between|off|per|leg|interval|h|hr|hour"
_UNIT_IN_A_CELL = rf"^({_MILES}|{_KM})\.?\s*|\s*({_MILES}|{_KM})\.?$"


def is_likely(heading: str) -> bool:
    """Whether a column with this heading may hold the distance along the trail."""
    return _has(heading, f"{_MILES}|{_KM}|{_DISTANCE}") and not _has(heading, _NOT_FROM_THE_START)


def is_plain_distance(heading: str) -> bool:
    """Recorders write such a column beside every point of a track."""
    return _has(heading, _DISTANCE)


def same_heading(one: str, other: str) -> bool:
    return _words(one) == _words(other)


def choose(headings: Iterable[str], wanted: str | None, route: RouteFile) -> str | None:
    """The heading to read. With several likely ones there is none, and the route has a question."""
    headings = list(headings)
    if wanted:
        if found := next((h for h in headings if same_heading(h, wanted)), None):
            return found
        raise BadInput(
            f"No column is called {label(wanted)!r}. There are {_quoted(headings)}.",
            field="mileColumn",
        )
    likely = [heading for heading in headings if is_likely(heading)]
    # Beside miles, kilometres are the same distances again.
    if any(_has(heading, _MILES) for heading in likely):
        likely = [heading for heading in likely if not _has(heading, _KM)] or likely
    if len(likely) > 1:
        route.question = (
            f"{route.name}: Which column holds the trail miles: {_quoted(likely, ' or ')}? "
            "Give it as the mile column (--mile-column on the command line)."
        )
    return likely[0] if len(likely) == 1 else None


def units_in_a_mile(heading: str, route: RouteFile) -> float:
    for pattern, units in _UNITS_IN_A_MILE.items():
        if _has(heading, pattern):
            return units
    route.guess(f"{label(heading)!r} was read as miles. For kilometres, put km in its heading.")
    return 1


def number(text: str, decimal_mark: str = ".") -> float | None:
    """The decimal mark of the file's coordinates settles whether "1,234" is over a thousand."""
    digits = re.sub(r"[\s'’]", "", re.sub(_UNIT_IN_A_CELL, "", text[:60].strip().lower()))
    group = "." if decimal_mark == "," else ","
    if re.fullmatch(rf"[1-9]\d?\d?([{group}]\d{{3}})+([{decimal_mark}]\d*)?", digits):
        digits = digits.replace(group, "")
    if not re.fullmatch(r"[-+]?\d*[.,]?\d+(e[-+]?\d\d?)?", digits):
        return None
    return float(digits.replace(",", "."))


def read_fields(route: RouteFile, wanted: str | None, *, as_markers: bool) -> None:
    """Give each waypoint of a GPX, KML or GeoJSON file the mile in its properties."""
    points = [f for f in route.features if f.properties and f.pieces("Point")]
    headings = dict.fromkeys(key for point in points[:1000] for key in list(point.properties)[:100])
    usable = (key for key in headings if as_markers or wanted or not is_plain_distance(key))
    if heading := choose(usable, wanted, route):
        units = units_in_a_mile(heading, route)
        for point in points:
            if (distance := number(str(point.properties.get(heading)))) is not None:
                point.mile = distance / units


def _words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", anyascii(heading[:80]))
    return re.findall(r"[a-z0-9]+", spaced.lower())


def _has(heading: str, pattern: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in _words(heading))


def _quoted(headings: list[str], joint: str = ", ") -> str:
    return joint.join(repr(label(heading)) for heading in headings[:20]) or "none"
