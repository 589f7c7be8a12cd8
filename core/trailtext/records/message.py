"""One outbound SMS or MMS."""

from typing import Literal, TypeAlias

from pydantic import AwareDatetime

from trailtext.records.base import Record

MessageState: TypeAlias = Literal[
    "pending", "sending", "queued", "sent", "delivered", "failed", "cancelled"
]
"""`sending` is recorded before the provider is called, so it means "may have gone"."""


class Message(Record):
    """`id` is derived from what it answers, so that writing it twice sends it once."""

    address: str
    via: str | None = None
    """The number it goes out from. None means the service's own, from the settings."""
    body: str = ""
    map_id: str | None = None
    turn_id: str | None = None
    purpose: Literal["answer", "urgent", "alert", "notice", "operator"] = "answer"
    state: MessageState = "pending"
    attempts: int = 0
    attempted_at: AwareDatetime | None = None
    expires_at: AwareDatetime
    """Past this, old news would be read as new, so it is not sent."""
    sid: str | None = None
    error_code: int | None = None
    note: str | None = None
