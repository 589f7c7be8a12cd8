"""Who is calling a tool."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.place import Fix
from trailtext.records.told import Told, ToldMiles
from trailtext.runtime import Runtime
from trailtext.types import Device

POSITION_LIFE: dict[Device, timedelta] = {
    "phone": timedelta(days=1),
    # A messenger's number may pass to someone else.
    "satellite": timedelta(hours=6),
}


@dataclass(frozen=True)
class Caller:
    scope: str
    """The only scope whose layers and maps the caller can name."""
    operator: bool = False
    turn_id: str | None = None
    has_number: bool = True
    """False for another agent, which cannot be texted later."""
    told: tuple[Told, ...] = ()
    """The hazards that the reply tells of, which a map must show."""
    told_miles: tuple[ToldMiles, ...] = ()


def open_conversation(
    runtime: Runtime, scope: str, change: Callable[[Conversation], None] = lambda _: None
) -> Conversation:
    """A scope's conversation, started if it is new, marked as active and changed as given."""

    def touch(conversation: Conversation) -> None:
        change(conversation)
        conversation.active_at = now()

    conversations = runtime.tables.conversations
    while (conversation := conversations.update(scope, touch)) is None:
        touch(conversation := Conversation(id=scope, scope=scope))
        if conversations.create(conversation):
            break
    return conversation


def recent_position(conversation: Conversation) -> Fix | None:
    fix = conversation.position
    return fix if fix and now() - fix.at < POSITION_LIFE[conversation.device] else None
