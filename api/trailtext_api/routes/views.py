"""Records as the admin API shows them: with what the operator would otherwise have to look up."""

from collections.abc import Callable
from typing import Self, TypeVar

from pydantic import AwareDatetime, Field

from trailtext.channels import resends
from trailtext.channels.providers import explain
from trailtext.records.base import Value, now
from trailtext.records.conversation import Conversation
from trailtext.records.message import Message, MessageState
from trailtext.records.turn import Concern, Turn
from trailtext.runtime import Runtime
from trailtext.stores.senders import Standing
from trailtext.stores.table import Page

R = TypeVar("R")
V = TypeVar("V")


def viewed(runtime: Runtime, page: Page[R], view: Callable[[Runtime, R], V]) -> Page[V]:
    return Page(items=[view(runtime, item) for item in page.items], next_cursor=page.next_cursor)


class Delivery(Message):
    """A message, and what became of it if it failed."""

    resent_state: MessageState | None = None
    """The state of its latest copy, if it has been sent again."""
    can_retry: bool = False

    @classmethod
    def of(cls, runtime: Runtime, message: Message) -> Self:
        view = cls(**dict(message))
        if message.state == "failed":
            copy = resends.latest_copy(runtime.tables.messages, message)
            view.resent_state = copy.state if copy else None
            view.can_retry = copy is None and not why_not_resend(runtime, message)
            cause = explain(message.error_code).cause or "the provider's error log has the reason"
            view.note = message.note or f"Not delivered: {cause}."
        return view


def why_not_resend(runtime: Runtime, failed: Message) -> str | None:
    if standing := runtime.senders.standing(failed.scope, failed.address):
        return f"The recipient is {standing.replace('_', ' ')}."
    if failed.expires_at < now():
        return "It is too old to send: old news would be read as new."
    return None


class TurnView(Turn):
    """A turn, with why it should be read and whether its reply left."""

    flagged: Concern | None = Field(serialization_alias="concern")
    undelivered: str | None
    """Why the reply's words did not reach the sender, if they did not."""

    @classmethod
    def of(cls, runtime: Runtime, turn: Turn) -> "TurnView":
        messages = runtime.tables.messages.scan(turn_id=turn.id) if turn.reply else ()
        words = (Delivery.of(runtime, message) for message in messages if message.body)
        lost = [m for m in words if m.state in ("failed", "cancelled") and not m.resent_state]
        undelivered = (lost[-1].note or "It was cancelled.") if lost else None
        return TurnView(**dict(turn), flagged=turn.concern, undelivered=undelivered)


class LastText(Value):
    turn_id: str
    text: str
    at: AwareDatetime
    concern: Concern | None
    undelivered: str | None


class Person(Conversation):
    """A conversation, and whether its sender may be texted."""

    standing: Standing | None
    last_text: LastText | None
    """Of any kind, whether or not it was answered."""
    has_emergency: bool
    """One of their texts was an emergency, and has not been marked as reviewed."""

    @classmethod
    def of(cls, runtime: Runtime, conversation: Conversation) -> Self:
        turns, last_text = runtime.tables.turns, None
        theirs = turns.keys(scope=conversation.id)
        # The question in an emergency text is a second turn with the same words and time.
        for turn in turns.many(theirs[-2:]):
            if last_text is None or turn.created_at > last_text.at:
                last_text = LastText(
                    turn_id=turn.id,
                    text=turn.text,
                    at=turn.created_at,
                    concern=turn.concern,
                    undelivered=TurnView.of(runtime, turn).undelivered,
                )
        return cls(
            **dict(conversation),
            standing=runtime.senders.standing(conversation.id, conversation.address),
            last_text=last_text,
            has_emergency=not set(theirs).isdisjoint(turns.keys(to_review="emergency")),
        )
