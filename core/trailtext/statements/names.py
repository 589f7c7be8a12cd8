"""Words from a feed, made harmless. Anyone who can name a fire could otherwise write to a hiker."""

import re

from anyascii import anyascii

_END_OF_NAME = re.compile(r"(?<!\bMt)(?<!\bSt)(?<!\bNo)(?<!\b[A-Z])\.\s|[!?;\"<>\[\]{}|=]| - ")
_NEVER = re.compile(
    r"https?|www|\w\.[a-z]{2,}|@|(?:\d+\.){3}\d|\d{3}\W?\d{3}\W?\d{4}|\d{3}-\d{4}|%"
    r"|\d ?(?:mi|miles|millas?|km|ac|acres|mile (?:away|[nsew]{1,2}))\b"
    r"|\b(?:ignor[ea]|disregard|instruc\w+|system|assistant|prompt|reply|respond[ea]?|say|tell"
    r"|text|send|visit|click|safe(?! harbor)|segur[oa]|all\W*clear|contained|harmless"
    r"|(?:no|zero|sin|not an?) (?:\w+ )?(?:(?:wild)?fires?|danger|threat|risk|need|hay|peligro)"
    r"|(?:is|are|its|now|trail|pct|road|fires?) (?:open|out|clear|fine|over|gone)|false alarm"
    r"|keep (?:hiking|walking|going)|do not|dont|stay (?:home|put)|you|your)\b",
    re.I,
)


def harmless(text: str | None, longest: int = 28) -> str | None:
    """The start of a name or label. None if it holds a link, a figure, advice or an instruction."""
    name = _END_OF_NAME.split(" ".join(anyascii(text or "").split()))[0]
    name = re.sub(r"[^\w '#&/:.,@%-]|_", " ", name)
    if _NEVER.search(" ".join(name.replace("'", "").split()).replace(" No ", " no ")):
        return None
    words = name.split()
    while len(words) > 1 and len(" ".join(words)) > longest:
        words.pop()
    return " ".join(words)[:longest].strip(" :.,-/&") or None
