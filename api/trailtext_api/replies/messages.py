"""Which official messages are told. They have no level, so the newest speaks first."""

from collections.abc import Iterator, Sequence

from trailtext.hazards import MESSAGE
from trailtext.hazards.threat import precedence
from trailtext.queries.hazard import Hazard
from trailtext.statements.statement import Need, Rank, Statement
from trailtext_api.replies.facts import Facts, Site

_TOWN_MILES = 3
_COUNTY_LEADS_S = 86_400
"""For this long after it expires, a message for some part of the county still leads."""


def chosen(site: Site, facts: Facts, *, is_wide: bool) -> Iterator[tuple[Hazard, Rank, Need]]:
    leading = [] if is_wide else covering(site, facts)
    for number, message in enumerate(leading):
        yield (message, Rank.NEARBY, Need.WANTED) if number else (message, Rank.ORDER, Need.MUST)
    for message in [] if leading else sorted(site.of_kind(MESSAGE), key=precedence)[:1]:
        yield message, Rank.NEARBY, Need.MUST if facts.asks_about(MESSAGE) else Need.WANTED


def covering(site: Site, facts: Facts) -> list[Hazard]:
    """Those that may be meant for someone at the place."""

    def is_meant(message: Hazard) -> bool:
        if message.part_of is None:
            return message.miles <= (_TOWN_MILES if site.place.kind == "point" else 0)
        lapsed_s = (facts.now - (message.expires_at or facts.now)).total_seconds()
        return message.miles == 0 and lapsed_s < _COUNTY_LEADS_S

    return sorted(filter(is_meant, site.of_kind(MESSAGE)), key=precedence)


def untold(site: Site, facts: Facts) -> Iterator[Statement]:
    """A newer message does not replace an older one, so those that have no room are counted."""
    here, voice = {message.id for message in covering(site, facts)}, facts.voice

    def recount(sent: Sequence[Statement]) -> list[str]:
        rest = len(here - {each.hazard.id for each in sent if each.hazard})
        return voice.forms("message.more", count=rest) if rest else []

    if len(here) > 1:
        forms, key = voice.forms("message.more", count=len(here) - 1), f"messages:{site.place.name}"
        yield Statement("count", key, forms, Rank.TALLY, Need.MUST, site.place, recount=recount)
