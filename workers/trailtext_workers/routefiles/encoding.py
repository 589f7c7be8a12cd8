"""Bytes as text, whatever saved them."""

import codecs
import contextlib
import re

from trailtext.errors import BadInput

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(
    rb"""encoding=["'](iso-8859-\d+|windows-125\d|koi8-[ru]|shift_jis|euc-\w\w|gbk|gb2312|big5)""",
    re.IGNORECASE,
)


def decode(data: bytes) -> str:
    """The bytes outrank an XML declaration, since editors re-save a file and leave that alone."""
    wide = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(wide) if wide else _narrow(data.removeprefix(codecs.BOM_UTF8))
    except UnicodeDecodeError:
        raise BadInput(f"The file starts as {wide} text but is damaged or cut off.") from None
    # Old tools end a file with Ctrl-Z, and GPS units pad theirs with zeros.
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    if "\x00" in text:
        raise BadInput("The file is not text. Export it as GPX, KML, KMZ, GeoJSON or CSV.")
    return text


def _unmarked(data: bytes) -> str | None:
    """In UTF-16 with no mark, every other byte of Latin text is zero."""
    even, odd = data[0:200:2].count(0), data[1:200:2].count(0)
    if max(even, odd) <= len(data[:200]) / 3:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _narrow(data: bytes) -> str:
    declared = _DECLARED.search(data[:200])
    for name in ("utf-8", declared[1].decode()) if declared else ("utf-8",):
        with contextlib.suppress(UnicodeDecodeError, LookupError):
            return data.decode(name)
    return data.decode("cp1252", errors="replace")
