"""Which official messages are told. They have no level, so the newest speaks first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from trailtext.hazards import MESSAGE, ORDER
from trailtext.hazards.threat import precedence
from trailtext.queries.fire import FireDetails
from trailtext.queries.hazard import Hazard
from trailtext.statements.hazards import title
from trailtext.statements.messages import wordings
from trailtext.statements.statement import Need, Rank, Statement
from trailtext_api.replies.facts import Facts, Site

_TOWN_MILES = 3
_FOR_THE_REST = 60
"""Characters: enough for the nearest fire and its time."""
_COUNTY_LEADS_S = 86_400
"""For this long after it expires, a message for some part of the county still leads."""


def chosen(site: Site, facts: Facts, *, is_wide: bool) -> Iterator[tuple[Hazard, Rank, Need]]:
    leading = [] if is_wide else covering(site, facts)
    for number, message in enumerate(leading):
        yield (message, Rank.NEARBY, Need.WANTED) if number else (message, Rank.ORDER, Need.MUST)
    for message in [] if leading else sorted(site.of_kind(MESSAGE), key=precedence)[:1]:
        yield message, Rank.NEARBY, Need.MUST if facts.asks_about(MESSAGE) else Need.WANTED


def in_full(told: Statement, facts: Facts) -> Statement:
    """For someone who asks whether to leave, the issuer's own words give way last."""
    if told.rank != Rank.ORDER or not (facts.asks_about(ORDER) or facts.asks_about(MESSAGE)):
        return told
    room = facts.voice.limit - _FOR_THE_REST
    kept = 1 + sum(len(form) > room for form in told.forms[:-1])
    return replace(told, forms=told.forms[:kept], squeezed=[*told.forms[kept:], *told.squeezed])


def at_fire(found: FireDetails, facts: Facts) -> Iterator[Statement]:
    """The message nearest to a fire that was looked up by name, unless a place's answer has it."""
    told = {message.id for site in facts.own_sites for message in site.of_kind(MESSAGE)}
    for message in sorted(found.messages.hazards if found.messages else [], key=precedence)[:1]:
        if message.id not in told:
            telling = facts.telling(message, found.place)
            forms, squeezed = wordings(telling, title(found.fire, telling.voice))
            has_zones = found.orders is not None and bool(found.orders.hazards)
            need = Need.WANTED if facts.own_sites or has_zones else Need.MUST
            key, sent_at = f"message_at:{message.id}", message.observed_at
            yield Statement(
                "hazard", key, forms, Rank.CLOSURE, need, None, message, sent_at, squeezed
            )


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
