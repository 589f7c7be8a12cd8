"""What a conversation keeps of a turn."""

from datetime import datetime

from trailtext.queries.places import FoundPlaces
from trailtext.queries.watches import Started
from trailtext.records.conversation import Conversation, Exchange, Question
from trailtext.records.place import Place
from trailtext.statements.phrasebook import definition_of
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
    places = _own_places(facts)
    asked_first = sorted(reply.sent, key=lambda statement: statement.key not in reply.cited)
    exchange = Exchange(
        text=text,
        reply=reply.composed.body,
        at=turn.created_at,
        turn_id=turn.id,
        question=question,
        fires=list(dict.fromkeys(hazard.name for hazard in hazards if hazard.is_fire)),
        about_fires=bool(facts.described) and not places,
        told=reply.told,
        definition=next(filter(None, map(definition_of, asked_first)), None),
        tools=list(dict.fromkeys(call.name for call in turn.calls if call.by != "code")),
    )

    def note(conversation: Conversation) -> None:
        conversation.history = [*conversation.before(turn.id), exchange][-KEPT_EXCHANGES:]
        for place in places[:1]:
            conversation.place_at = _named_at(place, conversation, facts) or turn.created_at
            conversation.place = place

    await session.remember(note)


def _own_places(facts: Facts) -> list[Place]:
    """Those that were answered about or watched."""
    named = [each.place for found in facts.findings(FoundPlaces) for each in found.places]
    places = [site.place for site in facts.own_sites]
    for started in facts.findings(Started):
        watch = started.watch
        places += (
            [_walker(p, watch.place) for p in named[:1]] if watch.ahead_miles else [watch.place]
        )
    return places


def _walker(start: Place, ahead: Place) -> Place:
    """Where a watch on the trail ahead starts, with its direction."""
    if start.stretch is None or ahead.stretch is None:
        return start
    stretch = start.stretch.model_copy(update={"heading": ahead.stretch.heading})
    return start.model_copy(update={"stretch": stretch})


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
