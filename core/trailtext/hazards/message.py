"""Official emergency messages. They have no level, so their issuer's words are quoted."""

import re

from trailtext.hazards.kind import HazardKind, WatchRule

MESSAGE = HazardKind.from_catalogue(
    "message",
    rank=11,
    watch=WatchRule(within_miles=3, urgent_miles=0, new_again_after=None),
    check_miles=10,
    source="message",
    tool="retrieve_message_layer",
)

_LEAVING = re.compile(
    r"(?i)\b(?:evac\w*|desaloj\w+|salga\w*|level [123]|nivel [123]|go now|re-?populat\w+"
    r"|(?:to|must|please|should) leave|leave (?:now|immediately|early|the area|at once))\b"
)
_FIRE = re.compile(
    r"(?i)\b(?:(?:wild|brush|grass|forest)?fires?(?! (?:dep|dist|rescue|and rescue|station))"
    r"|flames|smoke|incendios?|fuego|humo)\b"
)


def concern(words: str) -> int:
    """2 for words about leaving, 1 for words about fire, and otherwise 0."""
    return 2 if _LEAVING.search(words) else 1 if _FIRE.search(words) else 0
