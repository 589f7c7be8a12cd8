"""Turns the bytes of an operator's file into text."""

from charset_normalizer import from_bytes

from trailtext.errors import BadInput

# One or two accents are too few to tell the single-byte code pages apart, so only the one that
# Windows uses in the Americas is considered.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5)
    # The library's ranking can put Windows-1252 first for a short UTF-8 file with a minus sign.
    match = min(matches, key=lambda match: (match.encoding != "utf_8", match), default=None)
    if match is None:
        raise BadInput("The file is not text, or is in an unusual encoding. Save it as UTF-8.")
    return str(match)
