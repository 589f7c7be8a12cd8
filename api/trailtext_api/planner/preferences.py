"""Lasting wishes, read in code so that they hold with or without a model."""

from dataclasses import dataclass

from trailtext.records.conversation import Conversation
from trailtext.records.inbound import Inbound

_SETTINGS: dict[str, tuple[str, object]] = {
    "maps_off": ("text_only", True),
    "maps_on": ("text_only", False),
    "use_km": ("units", "km"),
    "use_miles": ("units", "mi"),
}


@dataclass(frozen=True)
class Wish:
    name: str
    """Its request. The catalogue's `wish.NAME` confirms it."""
    field: str
    value: object

    def apply(self, conversation: Conversation) -> None:
        setattr(conversation, self.field, self.value)


def wishes(inbound: Inbound) -> list[Wish]:
    """At most one for each field. Of two that clash, the later in the table holds."""
    settings = _SETTINGS | (
        {"language": ("language", inbound.language)} if inbound.language else {}
    )
    wished = [
        Wish(name, *setting) for name, setting in settings.items() if name in inbound.requests
    ]
    return list({wish.field: wish for wish in wished}.values())
