"""Runs every notation over a text, so that no two of them read the same characters."""

from collections.abc import Iterable

from trailtext.geography.positions.degrees import read_degrees
from trailtext.geography.positions.grids import read_mgrs, read_utm
from trailtext.geography.positions.links import LINK, VCARD, read_links, read_vcards
from trailtext.geography.positions.plus_codes import read_plus_codes
from trailtext.geography.positions.readings import Found, Reading, Unclear
from trailtext.records.place import Position
from trailtext.types import Span

# WhatsApp's limit. An SMS holds at most 1,600.
_LONGEST_TEXT = 4096
_TAKEN = "\0"
# One character for one, so that spans hold for the original text.
_KEYBOARD = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒－", "-"),
        **dict.fromkeys("’‘′´`ʹ", "'"),
        **dict.fromkeys("”“″ʺ", '"'),
        **dict.fromkeys("º˚⁰", "°"),
        **dict.fromkeys("\t\xa0\u2009\u202f\u3000\u200b\u200e\u200f", " "),
        **dict(zip("０１２３４５６７８９，．", "0123456789,.", strict=True)),
    }
)
# Each notation, with what it hides from the later ones even when that holds no position.
_NOTATIONS = (
    (read_vcards, VCARD),
    (read_links, LINK),
    (read_plus_codes, None),
    (read_mgrs, None),
    (read_utm, None),
    (read_degrees, None),
)


def find_position(text: str) -> Found | Unclear | None:
    """The first position in the text; else the first failed attempt at one; else None."""
    return min(find_positions(text), key=lambda found: isinstance(found, Unclear), default=None)


def find_positions(text: str) -> list[Reading]:
    """Every position and failed attempt, in the order written."""
    if len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT].rstrip("0123456789.")  # Half a number is a different number.
    text = text.translate(_KEYBOARD)
    readings = []
    for read, hidden in _NOTATIONS:
        rest = _blank(text, [match.span() for match in hidden.finditer(text)] if hidden else [])
        for reading in read(text):
            if _TAKEN not in text[slice(*reading.span)]:
                readings.append(reading)
                text, rest = _blank(text, [reading.span]), _blank(rest, [reading.span])
        text = rest
    return sorted(readings, key=lambda reading: reading.span)


def write_position(position: Position) -> str:
    """Plain decimal degrees that `find_position` reads back as the same place."""
    lat, lon = position.lat, position.lon
    plain = f"{lat:.4f}, {lon:.4f}"
    found = find_position(plain)
    if isinstance(found, Found) and found.repair is None:
        return plain
    # Without its letters, Beijing would be repaired into Nevada.
    return f"{abs(lat):.4f}{'S' if lat < 0 else 'N'}, {abs(lon):.4f}{'W' if lon < 0 else 'E'}"


def _blank(text: str, spans: Iterable[Span]) -> str:
    for start, end in spans:
        text = text[:start] + _TAKEN * (end - start) + text[end:]
    return text
