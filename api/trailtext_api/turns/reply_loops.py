"""Ending an exchange with a machine that answers each of our replies.

A machine repeats itself or repeats us, and does so at once. Its loop ends with the first reply that
we leave out. A person who writes again after a pause is always answered.
"""

import hashlib
from datetime import timedelta

from rapidfuzz import fuzz

from trailtext.reading.inbound import Inbound
from trailtext_api import quotas
from trailtext_api.session import Session

FIRST_EMERGENCIES = 5
"""This many emergency replies an hour go whatever the texts look like."""
MOST_EMERGENCIES = 20
MOST_REPEATS = 3
_AT_ONCE = timedelta(minutes=5)
_QUOTED_LETTERS = 30
"""A shorter text, such as a fire's name, may be in our reply by chance."""
_COMMAND_WORDS = 4


def is_loop(session: Session) -> bool:
    """Safe to repeat for one turn. Keywords have a limit of their own."""
    turn, inbound, services = session.turn, session.inbound, session.services
    if inbound.keyword or inbound.is_after_sos or not services.provider_of(turn).is_billed:
        return False
    said = _letters(turn.text)
    mark = hashlib.sha256(f"{said} {inbound.position}".encode()).hexdigest()[:16]
    is_repeat = (turn.urgent or not _is_request(inbound)) and not quotas.is_first(
        services, turn, f"said:{mark}"
    )
    emergencies = quotas.count(services, turn, "emergencies") if turn.urgent else 0
    could_be = is_repeat or turn.urgent or len(said) >= _QUOTED_LETTERS
    if 0 < emergencies <= FIRST_EMERGENCIES or not could_be:
        return False
    sent = session.runtime.tables.messages.page(8, scope=turn.scope).items
    ours = [
        _letters(message.body)
        for message in sent
        if timedelta(0) <= turn.created_at - message.created_at < _AT_ONCE
    ]
    if not ours:
        return False
    if is_repeat or any(_is_quoted(reply, said) for reply in ours):
        return turn.urgent or quotas.count(services, turn, "repeats") > MOST_REPEATS
    return emergencies > MOST_EMERGENCIES


def _is_request(inbound: Inbound) -> bool:
    """People do repeat these: "any fires now?", "zoom in". The hourly limit bounds them."""
    is_command = bool(inbound.requests) and len(inbound.text.split()) <= _COMMAND_WORDS
    return bool(inbound.position or inbound.topics) or is_command


def _is_quoted(reply: str, said: str) -> bool:
    """Either within the other: an echo may be cut short, or wrapped in more words."""
    return min(len(reply), len(said)) >= _QUOTED_LETTERS and fuzz.partial_ratio(reply, said) >= 90


def _letters(text: str) -> str:
    """Without digits, since a machine's ticket number or time may change."""
    return "".join(filter(str.isalpha, text.casefold()))
