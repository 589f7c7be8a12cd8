"""Taking texts in. Once a call returns, its texts are on disk and will be answered."""

from collections.abc import Sequence
from typing import NamedTuple

import structlog

from trailtext.reading.inbound import Inbound, read_text
from trailtext.records.turn import Turn
from trailtext.stores.inbox import Inbox
from trailtext.stores.senders import Senders

log = structlog.get_logger()


class Arrival(NamedTuple):
    turn: Turn
    inbound: Inbound


class Intake:
    """A text that has been accepted before is dropped."""

    def __init__(self, senders: Senders, inbox: Inbox, urgent_inbox: Inbox) -> None:
        self._senders = senders
        self._inboxes = {True: urgent_inbox, False: inbox}

    def accept(self, turn: Turn) -> Turn:
        self._queue([Arrival(turn, read_text(turn.text))])
        return turn

    def accept_from_phones(self, arrivals: Sequence[Arrival]) -> None:
        """Each turn is given the scope of its address."""
        scopes = self._senders.scopes([turn.address for turn, _ in arrivals])
        for (turn, _), scope in zip(arrivals, scopes, strict=True):
            turn.scope = scope
        self._queue(arrivals)

    def _queue(self, arrivals: Sequence[Arrival]) -> None:
        for turn, inbound in arrivals:
            turn.urgent = self._is_urgent(turn.scope, inbound)
        for urgent, inbox in self._inboxes.items():
            for turn in inbox.accept(*(turn for turn, _ in arrivals if turn.urgent == urgent)):
                log.info("text accepted", turn=turn.id, urgent=urgent)

    def _is_urgent(self, scope: str, inbound: Inbound) -> bool:
        # YES opts back in. From anyone else it is an answer to a question.
        plain_yes = inbound.keyword == "yes" and self._senders.standing(scope) != "opted_out"
        return inbound.emergency or bool(inbound.keyword and not plain_yes)
