"""Taking a text in."""

import structlog

from trailtext.records.turn import Turn
from trailtext.sms.inbound import read_text
from trailtext_api.services import Services

log = structlog.get_logger()


def accept(services: Services, turn: Turn) -> Turn:
    """Save and queue a text. One that has been accepted before is dropped."""
    runtime = services.runtime
    inbound = read_text(turn.text)
    # YES opts back in. From anyone else it is an answer to a question.
    plain_yes = inbound.keyword == "yes" and runtime.senders.standing(turn.scope) != "opted_out"
    turn.urgent = inbound.emergency or bool(inbound.keyword and not plain_yes)
    if (services.urgent_inbox if turn.urgent else services.inbox).accept(turn):
        log.info("text accepted", turn=turn.id, urgent=turn.urgent)
    return turn
