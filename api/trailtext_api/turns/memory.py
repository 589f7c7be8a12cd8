"""What a conversation keeps of a turn."""

from datetime import datetime

from trailtext.queries.places import FoundPlaces
from trailtext.records.conversation import Conversation, Exchange, Question
from trailtext.records.place import Place
from trailtext_api.replies.facts import Facts, is_at
from trailtext_api.replies.findings import unsettled
from trailtext_api.replies.references import Assembled
from trailtext_api.session import Session

KEPT_EXCHANGES = 8


async def remember(
    session: Session, reply: Assembled, facts: Facts, question: Question | None
) -> None:
    turn, text = session.turn, session.inbound.text
    if question is None and (stopped := unsettled(facts.calls)):
        choices = [call.failure.choices for call in stopped if call.failure]
        question = Question(text=text, choices=next(filter(None, choices), []))
    hazards = [statement.hazard for statement in reply.sent if statement.hazard]
    exchange = Exchange(
        text=text,
        reply=reply.composed.body,
        at=turn.created_at,
        turn_id=turn.id,
        question=question,
        fires=list(dict.fromkeys(hazard.name for hazard in hazards if hazard.is_fire)),
        told=reply.told,
        tools=list(dict.fromkeys(call.name for call in turn.calls if call.by != "code")),
    )

    def note(conversation: Conversation) -> None:
        conversation.history = [*conversation.before(turn.id), exchange][-KEPT_EXCHANGES:]
        for site in facts.sites[:1]:
            conversation.place_at = _named_at(site.place, conversation, facts) or turn.created_at
            conversation.place = site.place
        if conversation.place is None:
            for found in facts.described.values():
                conversation.place, conversation.place_at = found.place, turn.created_at

    await session.remember(note)


def _named_at(place: Place, before: Conversation, facts: Facts) -> datetime | None:
    """When an earlier text named it. Using a remembered place again does not make it any newer."""
    if before.position and is_at(place, before.position):
        return before.position.at
    text = facts.inbound.text.casefold() if facts.inbound else ""
    given = [call.arguments.get("location") for call in facts.calls if call.by == "model"]
    is_named = any(found.places for found in facts.findings(FoundPlaces)) or any(
        str(location).partition(",")[0].casefold() in text for location in filter(None, given)
    )
    is_same = before.place is not None and before.place.name == place.name
    return before.place_at if is_same and not is_named else None
