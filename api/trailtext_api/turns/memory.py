"""What a conversation keeps of a turn."""

from datetime import datetime

from trailtext.records.conversation import Conversation, Exchange, Question
from trailtext.records.place import Place
from trailtext_api.planner.request import read
from trailtext_api.turns.facts import Facts, is_at
from trailtext_api.turns.session import Session
from trailtext_api.turns.templates.questions import unresolved

KEPT_EXCHANGES = 8


async def remember(session: Session, body: str, facts: Facts, question: Question | None) -> None:
    turn, text = session.turn, session.inbound.text
    if question is None and (stopped := unresolved(facts)) and stopped.result:
        question = Question(text=text, choices=stopped.result.get("choices", []))
    exchange = Exchange(
        text=text,
        reply=body,
        at=turn.created_at,
        turn_id=turn.id,
        question=question,
        fires=sorted({name for name in facts.fire_names if name in body}, key=body.index),
        tools=list(dict.fromkeys(call.name for call in turn.calls)),
    )

    def note(conversation: Conversation) -> None:
        conversation.history = [*conversation.before(turn.id), exchange][-KEPT_EXCHANGES:]
        for site in facts.sites[:1]:
            conversation.place_at = _named_at(site.place, conversation, text, turn.created_at)
            conversation.place = site.place
        if conversation.place is None:
            for found in facts.described.values():
                conversation.place, conversation.place_at = found.place, turn.created_at

    await session.remember(note)


def _named_at(place: Place, before: Conversation, text: str, asked_at: datetime) -> datetime:
    """Using a remembered place again does not make it any newer."""
    if before.position and is_at(place, before.position):
        return before.position.at
    is_same = before.place is not None and before.place.name == place.name
    if is_same and before.place_at and not read(text, asked_at.date()).places:
        return before.place_at
    return asked_at
