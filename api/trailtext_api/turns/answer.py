"""Deciding what to say to an ordinary text."""

import asyncio
import re
from dataclasses import replace

from trailtext.channels import gsm
from trailtext.records.base import now
from trailtext.records.conversation import Question
from trailtext.records.turn import Reply, Transcript, Verdict
from trailtext.wording import fixed
from trailtext.wording.lines import Line, Rank
from trailtext_api.planner.intents import plan
from trailtext_api.planner.locating import is_garbled
from trailtext_api.planner.outcome import Outcome, saying
from trailtext_api.planner.request import read
from trailtext_api.tools.view import look
from trailtext_api.turns import loop, prompt, urgent, watching
from trailtext_api.turns.assurance import assure, check_early
from trailtext_api.turns.check.verdict import judge
from trailtext_api.turns.facts import Facts
from trailtext_api.turns.memory import remember
from trailtext_api.turns.preferences import wishes
from trailtext_api.turns.session import Session
from trailtext_api.turns.templates.compose import completed, has_template, template

MODEL_ATTEMPTS = 3
"""A turn that has been started more often may be dying in the model loop."""
OPERATOR_LIMIT = 1500

_TOO_LONG = Verdict(passed=False, reasons=["It is too long, with what it must not lack."])
_BLIND = Verdict(passed=False, reasons=["It answers about a place without looking it up."])
_ASKS_BACK = re.compile(r"(?i)\?\s*$|\b(?:send|reply|env[ií]\w+|responda)\b")


async def answer(session: Session) -> Reply:
    for wish in wishes(session.inbound.text):
        await session.remember(wish.apply)
    if outcome := _unreadable(session):
        return await _templated(session, outcome)
    run = None if watching.is_command(session.inbound.text) else await _ask_model(session)
    if run and run.emergency:
        return urgent.emergency(session)
    if watching.settles(session.turn.calls):
        return await _templated(session, Outcome())
    if run and run.draft:
        return await _checked(session, run.draft)
    return await _templated(session, await plan(session))


def _unreadable(session: Session) -> Outcome | None:
    """A fixed reply for a text that leaves nothing to look up."""
    inbound, reader = session.inbound, session.conversation
    if is_garbled(inbound) and not any(p.marked for p in read(inbound.text, now().date()).places):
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
    checks: list[asyncio.Task[None]] = []

    def check() -> None:
        checks.append(asyncio.create_task(check_early(session)))

    try:
        return await loop.run_model(session, prompt.SYSTEM, opening, check)
    finally:
        # One that failed is made again, and fails where that can be handled.
        await asyncio.gather(*checks, return_exceptions=True)


async def _checked(session: Session, draft: str) -> Reply:
    """The draft if the results bear it out, and otherwise the template for the same results."""
    facts = await assure(session)
    verdict = judge(draft, facts)
    if verdict.passed and _answers_blind(session, draft):
        outcome = await plan(session)
        if any(call.finding for call in session.turn.calls):
            return await _templated(session, outcome, _BLIND)
    if verdict.passed and (body := completed(draft, facts, _limit(session))):
        await remember(session, body, facts, None)
        return Reply(body=body, map_id=facts.map_id, author="model", verdict=verdict)
    verdict = _TOO_LONG if verdict.passed else verdict
    if has_template(facts):
        return await _reply(session, facts, Outcome(), verdict)
    return await _templated(session, await plan(session), verdict)


def _answers_blind(session: Session, draft: str) -> bool:
    """Whatever its words, an answer about a place is worthless if nothing was looked up."""
    if session.turn.calls or _ASKS_BACK.search(draft):
        return False
    request = read(session.inbound.text, now().date())
    return bool(
        request.topics and (session.inbound.position or any(p.marked for p in request.places))
    )


async def _templated(session: Session, outcome: Outcome, verdict: Verdict | None = None) -> Reply:
    reader = session.conversation
    is_drawn = any(call.map_id for call in session.turn.calls)
    is_wanted = reader.device == "phone" and not reader.text_only and not is_drawn
    facts = await assure(session, outcome.drawing if is_wanted else None)
    if outcome.drawing is not None and reader.text_only and reader.device == "phone":
        hint = Line(Rank.ADVICE, [fixed.say("maps_off", reader)])
        outcome = replace(outcome, lines=[*outcome.lines, hint])
    return await _reply(session, facts, outcome, verdict)


async def _reply(
    session: Session, facts: Facts, outcome: Outcome, verdict: Verdict | None
) -> Reply:
    limit = _limit(session)
    body = watching.confirmation(facts, limit) or template(facts, limit, outcome.lines)
    await remember(session, body, facts, outcome.question)
    return Reply(body=body, map_id=facts.map_id, author="template", verdict=verdict)


def _limit(session: Session) -> int:
    if session.conversation.device == "satellite":
        return gsm.SATELLITE_LIMIT
    return OPERATOR_LIMIT if session.turn.operator else gsm.PHONE_LIMIT
