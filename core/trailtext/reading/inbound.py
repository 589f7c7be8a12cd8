"""Everything that code can tell from a text before a model sees it."""

import unicodedata
from typing import Literal

from trailtext.geography.positions import (
    Found,
    Reason,
    Repair,
    Unclear,
    find_positions,
    write_position,
)
from trailtext.reading.devices import strip_suffix
from trailtext.reading.emergency import is_emergency, is_spanish_emergency
from trailtext.reading.keywords import Keyword, find_keyword, is_reaction
from trailtext.reading.language import Language, find_language
from trailtext.records.base import Value
from trailtext.records.place import Position


class Inbound(Value):
    text: str
    """What the person typed, with each position in decimal degrees and no device suffix."""
    device: Literal["satellite"] | None = None
    typed: Position | None = None
    """The first position in the text: what the question is about."""
    sender: Position | None = None
    """Where the sender is: what their device appended, or their pin."""
    repair: Repair | None = None
    """How `typed` was mended. The reply says so."""
    unclear: Reason | None = None
    """Why an attempt to send a position failed. Set only when there is no position at all."""
    keyword: Keyword | None = None
    emergency: bool = False
    reaction: bool = False
    language: Language | None = None

    @property
    def position(self) -> Position | None:
        return self.typed or self.sender


def read_text(body: str, *, pin: Position | None = None) -> Inbound:
    """`pin` is a position that came beside the text, from WhatsApp or an attachment."""
    stripped = strip_suffix(_printable(body))
    text, sender = stripped.text, stripped.position or pin
    device: Literal["satellite"] | None = "satellite" if stripped.satellite else None
    if is_reaction(text):
        # It quotes our own reply, whose positions and talk of SOS are not the sender's.
        return Inbound(text=_tidy(text), device=device, sender=sender, reaction=True)

    readings = find_positions(text)
    found = [reading for reading in readings if isinstance(reading, Found)]
    failed = [reading.reason for reading in readings if isinstance(reading, Unclear)]
    if device:
        failed.append("link")
    text = _tidy(_rewrite(text, found))
    return Inbound(
        text=text,
        device=device,
        typed=found[0].position if found else None,
        sender=sender,
        repair=found[0].repair if found else None,
        unclear=failed[0] if failed and not (found or sender) else None,
        keyword=find_keyword(text),
        emergency=is_emergency(text),
        language=find_language(text) or ("es" if is_spanish_emergency(text) else None),
    )


def _printable(body: str) -> str:
    lines = "\n".join(body.replace("\t", " ").splitlines())
    return "".join(
        char
        for char in lines
        if char == "\n" or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )


def _rewrite(text: str, found: list[Found]) -> str:
    for reading in reversed(found):
        start, end = reading.span
        before, after = text[:start], text[end:]
        before += " " * before[-1:].isalnum()
        text = before + write_position(reading.position) + " " * after[:1].isalnum() + after
    return text


def _tidy(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(line for line in lines if line)
