"""What a provider of messages must do, and its failures in terms that name no provider."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Literal, NamedTuple, Protocol, TypeAlias

from trailtext.errors import TrailtextError
from trailtext.records.message import Message, MessageState
from trailtext.records.turn import Turn

FailureKind: TypeAlias = Literal[
    "opted_out",
    "bad_number",
    "unreachable",  # the phone is off or out of range
    "unexplained",  # the carrier gave no reason
    "recipient_has_no_mms",
    "sender_has_no_mms",
    "too_large",
    "expired",  # it waited in the provider's queue until it was too old
    "setup",  # every message like it will fail until the operator mends something
    "other",
]


class DeliveryFailure(NamedTuple):
    kind: FailureKind
    cause: str
    """For the operator, as a clause: "the number is a landline"."""


class Report(NamedTuple):
    """What a provider says of a message that it took."""

    sid: str
    state: MessageState
    error_code: int | None


class Refused(TrailtextError):
    """The message was not taken, and sending it again would not help."""

    def __init__(self, reason: str, code: int | None = None) -> None:
        super().__init__(reason)
        self.code = code


class Throttled(TrailtextError):
    """The message was not taken, and may be sent again."""


class Unsure(TrailtextError):
    """The provider gave no clear answer, so the message may have gone."""


class BadSignature(TrailtextError):
    """A webhook could not be shown to come from the provider."""

    def __init__(self, reason: str, *, seems_genuine: bool) -> None:
        super().__init__(reason)
        self.seems_genuine = seems_genuine
        """It is signed and names our account, so the fault is probably in our settings."""


class Provider(Protocol):
    """Carries replies to whoever sent a text."""

    is_billed: bool
    """Billed messages go through the outbox, and count against budgets and senders' limits."""

    def send(self, message: Message, map_link: str | None, confirm: Callable[[], None]) -> str:
        """Hand a message over and return its ID there, or raise `Refused`, `Throttled` or `Unsure`.

        `confirm` is called as late as possible before the message leaves. It may raise to stop it.
        """

    def find_sent(self, message: Message) -> list[str]:
        """The IDs of the messages that an interrupted `send` of this one could have made."""


class SmsProvider(Provider, Protocol):
    """A provider that also brings texts in from phones."""

    def verify(self, url: str, headers: Mapping[str, str], body: bytes) -> dict[str, str]:
        """A webhook's fields. Raises `BadSignature`."""

    def read_text(self, fields: Mapping[str, str]) -> Turn:
        """The text that an inbound webhook carries. A trial by `doctor` has no `via`."""

    def read_report(self, fields: Mapping[str, str]) -> Report | None:
        """The report that a status webhook carries, unless it says nothing that we follow."""

    def received(self, number: str, since: datetime) -> list[Turn]:
        """Texts to one of our numbers, from the provider's own log. Raises `Unsure`."""

    def download(self, url: str, max_bytes: int) -> bytes | None:
        """An attachment, unless it is too large, unreachable or not on the provider's hosts."""
