"""Deciding what to say to an ordinary text."""

import asyncio

from trailtext.records.base import now
from trailtext.records.conversation import Conversation, Exchange, Question
from trailtext.records.turn import Reply, Transcript, Verdict
from trailtext.sms import gsm
from trailtext_api.tools.view import look
from trailtext_api.turns import loop, prompt, urgent
from trailtext_api.turns.assurance import assure
from trailtext_api.turns.facts import Facts
from trailtext_api.turns.planner.intents import plan
from trailtext_api.turns.planner.outcome import Outcome, saying
from trailtext_api.turns.planner.request import read
from trailtext_api.turns.preferences import wishes
from trailtext_api.turns.session import Session
from trailtext_api.turns.templates.compose import completed, template
from trailtext_api.turns.templates.questions import unresolved

MODEL_ATTEMPTS = 3
OPERATOR_LIMIT = 1500
KEPT_EXCHANGES = 8


async def answer(session: Session) -> Reply | None:
    """The reply, or None with the reason in the turn's note."""
    for wish in wishes(session.inbound.text):
        await session.remember(wish.apply)
    outcome, verdict = _unreadable(session), None
    if outcome is None and (run := await _ask_model(session)):
        if run.emergency:
            return urgent.emergency(session)
        if run.draft:
            facts = await assure(session)
            if body := completed(run.draft, facts, _limit(session)):
                reply = Reply(body=body, map_id=facts.map_id, author="model")
                return await _remembered(session, reply, facts, None)
            verdict = Verdict(passed=False, reasons=["Too long."])
    outcome = outcome or await plan(session)
    reader = session.conversation
    has_pictures = reader.device == "phone" and not reader.text_only
    facts = await assure(session, outcome.drawing if has_pictures else None)
    body = template(facts, _limit(session), outcome.lines)
    reply = Reply(body=body, map_id=facts.map_id, author="template", verdict=verdict)
    return await _remembered(session, reply, facts, outcome.question)


def _limit(session: Session) -> int:
    if session.conversation.device == "satellite":
        return gsm.SATELLITE_LIMIT
    return OPERATOR_LIMIT if session.turn.operator else gsm.PHONE_LIMIT


def _unreadable(session: Session) -> Outcome | None:
    """A fixed reply for a text that leaves nothing to look up."""
    inbound, reader = session.inbound, session.conversation
    if inbound.unclear:
        request = read(inbound.text, now().date())
        if not any(phrase.marked for phrase in request.places):
            return saying("unclear", reader, Question(text=inbound.text))
    if inbound.position or any(character.isalnum() for character in inbound.text):
        return None
    return saying("wordless" if session.turn.attachments else "abilities", reader)


async def _ask_model(session: Session) -> Transcript | None:
    turn = session.turn
    if session.services.anthropic is None or session.economy or turn.attempts > MODEL_ATTEMPTS:
        return None
    view = await asyncio.to_thread(look, session.runtime, turn.scope)
    opening = prompt.opening(
        turn, session.conversation, session.inbound, view.layers, _limit(session), now()
    )
    return await loop.run_model(session, prompt.SYSTEM, opening)


async def _remembered(
    session: Session, reply: Reply, facts: Facts, question: Question | None
) -> Reply:
    turn = session.turn
    if question is None and (stopped := unresolved(facts)) and stopped.result:
        question = Question(text=session.inbound.text, choices=stopped.result.get("choices", []))
    names = {fire.name for site in facts.sites for fire in site.fires if fire.name in reply.body}
    exchange = Exchange(
        text=session.inbound.text,
        reply=reply.body,
        at=turn.created_at,
        turn_id=turn.id,
        question=question,
        fires=sorted(names, key=reply.body.index),
        tools=list(dict.fromkeys(call.name for call in turn.calls)),
    )

    def note(conversation: Conversation) -> None:
        conversation.history = [*conversation.before(turn.id), exchange][-KEPT_EXCHANGES:]
        if facts.sites:
            conversation.place, conversation.place_at = facts.sites[0].place, turn.created_at

    await session.remember(note)
    return reply
