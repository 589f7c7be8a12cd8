"""A pin that was sent as an MMS attachment."""

from collections.abc import Sequence

import structlog

from trailtext.channels.provider import SmsProvider
from trailtext.reading.inbound import read_text
from trailtext.records.place import Position
from trailtext.records.turn import Attachment

MAX_BYTES = 64 << 10
_CARD_TYPES = ("text/x-vcard", "text/vcard", "text/x-vlocation", "text/directory")

log = structlog.get_logger()


def attached_pin(provider: SmsProvider, attachments: Sequence[Attachment]) -> Position | None:
    for attachment in attachments:
        if attachment.content_type.lower().startswith(_CARD_TYPES):
            card = provider.download(attachment.url, MAX_BYTES)
            if card is None:
                log.warning("an attachment was not read")
            elif position := read_text(card.decode(errors="replace")).position:
                return position
    return None
