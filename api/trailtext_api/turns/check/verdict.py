"""Runs every part of the reply check."""

import re
from collections.abc import Iterator

from anyascii import anyascii

from trailtext.channels import gsm
from trailtext.records.turn import Verdict
from trailtext_api.planner.request import PHONE_NUMBER
from trailtext_api.turns.check.attribution import misattributed
from trailtext_api.turns.check.claims import unfounded
from trailtext_api.turns.check.evidence import Evidence
from trailtext_api.turns.facts import Facts

_LONGEST_DRAFT = 2000
_LINK = re.compile(
    r"(?i)\b[a-z]{3,6}://\S+|\S+@\S+\.\w+|\b[a-z0-9-]{2,}(?:\.[a-z0-9-]+)*\.[a-z]{2,}(?:/\S*)?"
    r"|\b[a-z]\.[a-z]{2,}(?:/\S*)?|\b\w+ dot (?:com|org|net|gov)\b"
)
_OWN_FIELDS = ("mapUrl", "url", "downloadUrl", "note")
"""The fields of a result that this service writes itself. A feed could put a link in a name."""


def judge(draft: str, facts: Facts) -> Verdict:
    """It reads the draft as it would be sent, so no symbol or accent can hide a word."""
    text = anyascii(gsm.plain(draft[:_LONGEST_DRAFT]))
    if not any(character.isalnum() for character in text):
        return Verdict(passed=False, reasons=["It has no words."])
    reasons = list(_contacts(text, facts))
    text = _LINK.sub("(link)", text)
    reasons += [*unfounded(text, facts), *misattributed(text, facts, Evidence.of(facts))]
    return Verdict(passed=not reasons, reasons=list(dict.fromkeys(reasons)))


def _contacts(text: str, facts: Facts) -> Iterator[str]:
    results = [call.result or {} for call in facts.calls]
    # A note about a name that was not found may quote the sender.
    own = [r.get(field) for r in results if r.get("status") != "not_found" for field in _OWN_FIELDS]
    own += [cause["message"] for r in results for cause in r.get("causes", [])]
    known = {link.rstrip(".,;)") for words in own if words for link in _LINK.findall(str(words))}
    for link in _LINK.findall(text):
        if facts.voice.terse:
            yield "It holds a link, which a satellite messenger cannot open."
        elif link.rstrip(".,;)") not in known:
            yield "It holds a link that no result gave."
    if PHONE_NUMBER.search(text):
        yield "It holds a phone number."
