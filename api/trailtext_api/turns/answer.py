"""Deciding what to say to an ordinary text."""

from trailtext.records.turn import Reply
from trailtext.wording import fixed
from trailtext_api.turns.session import Session


async def answer(session: Session) -> Reply | None:
    """The reply, or None with the reason in the turn's note."""
    return Reply(body=fixed.say("apology", session.conversation), author="fixed")
