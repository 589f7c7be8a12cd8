"""What goes out in place of a message that a carrier could not deliver."""

import textwrap
from datetime import timedelta

from trailtext.channels import gsm
from trailtext.channels.providers import explain
from trailtext.records.base import now
from trailtext.records.message import Message
from trailtext.stores.table import Table

FRESH = timedelta(minutes=15)
_AGAIN = "-again"


def replacements(messages: Table[Message], failed: Message) -> list[Message]:
    """Words get one more try. A map gets none, as the words were complete without it.

    The IDs come from the failed message, so a repeated report sends nothing more.
    """
    kind = explain(failed.error_code).kind
    if kind in ("unreachable", "unexplained"):
        bodies = [failed.body]
    elif kind == "too_large" and gsm.segments(failed.body) > 1:
        bodies = _parts(failed.body)
    else:
        return []
    if failed.map_id or _AGAIN in failed.id or not _is_fresh(messages, failed):
        return []
    kept = failed.model_dump(
        include={"scope", "address", "via", "turn_id", "purpose", "expires_at"}, by_alias=False
    )
    return [
        Message(id=f"{failed.id}{_AGAIN}{f'-{number}' if number else ''}", body=body, **kept)
        for number, body in enumerate(bodies)
    ]


def copy_id(failed_id: str) -> str:
    return f"{failed_id}{_AGAIN}"


def latest_copy(messages: Table[Message], failed: Message) -> Message | None:
    """What last went out in place of a failed message, by itself or at the operator's word."""
    latest = None
    while copy := messages.get(copy_id((latest or failed).id)):
        latest = copy
    return latest


def _is_fresh(messages: Table[Message], failed: Message) -> bool:
    """An answer that came after the next one would be read as the newer of the two."""
    if now() > min(failed.created_at + FRESH, failed.expires_at):
        return False
    return failed.purpose != "answer" or not any(
        other.purpose == "answer"
        and other.turn_id != failed.turn_id
        and other.created_at > failed.created_at
        for other in messages.scan(scope=failed.scope)
    )


def _parts(body: str) -> list[str]:
    """One segment each. Cutting the text instead could drop a warning, or the data's age."""
    room = gsm.SATELLITE_LIMIT - len("10/10 ")
    pieces = textwrap.wrap(gsm.plain(body, satellite=True), room, break_on_hyphens=False)
    return [f"{number}/{len(pieces)} {piece}" for number, piece in enumerate(pieces, 1)]
