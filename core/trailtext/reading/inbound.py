"""Everything that code can tell from a text's words, before any model sees it."""

import functools
import re
import unicodedata
from collections.abc import Iterable

from trailtext.geography.positions import Found, Unclear, find_positions, write_position
from trailtext.hazards import BUILT_IN, HazardKind
from trailtext.reading import cues, urgency
from trailtext.reading.devices import strip_suffix
from trailtext.reading.gist import Gist, clauses
from trailtext.reading.keywords import find_keyword, is_reaction
from trailtext.reading.language import asked_language, find_language
from trailtext.records.inbound import Inbound
from trailtext.records.place import Position

__all__ = ["Inbound", "read_text"]

_PHONE_NUMBER = re.compile(r"(?<![\d.])(?:\+?1\W?)?\(?\d{3}\)?[ .-]?\d{3}[ .-]?\d{4}(?!\d)")


def read_text(
    body: str, *, pin: Position | None = None, kinds: Iterable[HazardKind] = BUILT_IN
) -> Inbound:
    """`pin` is a position that came beside the text, from WhatsApp or an attachment."""
    stripped = strip_suffix(_printable(body))
    read = Inbound(
        text=_tidy(stripped.text),
        device="satellite" if stripped.satellite else None,
        sender=stripped.position or pin,
    )
    if is_reaction(read.text):
        # It quotes our own reply, whose positions and talk of SOS are not the sender's.
        read.reaction = True
        return read
    _read_positions(read, stripped.text)
    gist = Gist(read.text)
    read.keyword = find_keyword(read.text)
    read.urgency = urgency.by_phrases(gist)
    read.language = find_language(gist)
    read.is_question = gist.is_question or any(Gist(c).is_question for c in clauses(read.text)[1:9])
    _read_requests(read, gist, kinds)
    return read


def _read_positions(read: Inbound, text: str) -> None:
    readings = find_positions(text)
    found = [reading for reading in readings if isinstance(reading, Found)]
    failed = [reading.reason for reading in readings if isinstance(reading, Unclear)]
    if read.device:
        failed.append("link")
    read.text = _tidy(_rewrite(text, found))
    if found:
        read.typed, read.repair = found[0].position, found[0].repair
    elif failed and not read.sender:
        read.unclear = failed[0]


def _read_requests(read: Inbound, gist: Gist, kinds: Iterable[HazardKind]) -> None:
    topics = {kind.name: gist.spans(_topic_cue(*kind.cues.values())) for kind in kinds}
    requests = {name: gist.spans(cues.cue(name)) for name in cues.request_names()}
    requests["phone_number"] = [match.span() for match in _PHONE_NUMBER.finditer(read.text)]
    if language := asked_language(gist):
        requests["language"] = gist.spans(cues.cue("this_language", language))
    read.topics = [name for name, spans in topics.items() if spans]
    read.requests = {name: read.text[slice(*at[0])] for name, at in requests.items() if at}
    read.understood = sorted({span for at in (*topics.values(), *requests.values()) for span in at})


@functools.cache
def _topic_cue(*by_language: tuple[str, ...]) -> re.Pattern[str]:
    phrases = {Gist(phrase).text for phrases in by_language for phrase in phrases} - {""}
    longest_first = sorted(map(re.escape, phrases), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(longest_first)})\b")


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
