"""Deciding what to say to an ordinary text. The model or the planner chooses; code writes."""

import asyncio
import functools
from collections.abc import Sequence
from dataclasses import replace

from trailtext.channels import gsm
from trailtext.queries.places import FoundPlaces
from trailtext.records.base import now
from trailtext.records.turn import Reply, Traced, Transcript, Verdict
from trailtext.statements import fixed
from trailtext.statements.phrasebook import is_explanation, own_phrases, phrase
from trailtext.statements.statement import Need, Rank, Statement
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.plan import plan, skips_model
from trailtext_api.planner.preferences import wishes
from trailtext_api.replies.facts import Facts
from trailtext_api.replies.references import (
    REPORT,
    Assembled,
    Cite,
    assemble,
    is_own,
    own_words_in,
    parse,
)
from trailtext_api.replies.situation import is_wide
from trailtext_api.replies.watches import confirmations
from trailtext_api.session import Session
from trailtext_api.tools.view import read_view
from trailtext_api.turns import loop, own_words, prompt, reply_map, urgent
from trailtext_api.turns.memory import remember
from trailtext_api.turns.required_checks import run_required_checks

MODEL_ATTEMPTS = 3
"""A turn that has been started more often may be dying in the model loop."""
OPERATOR_LIMIT = 1500
_DANGER_DESPITE_THE_MODEL = 0.35
"""The classifier's danger from which a reply mentions 911, though the model saw no emergency."""


class NothingClose(Exception):
    """Only the reserve is left, and this answer is not one that it is kept for."""


async def answer(session: Session) -> Reply:
    for wish in wishes(session.inbound):
        await session.remember(wish.apply)
    run = None if skips_model(session.inbound) else await _ask_model(session)
    if run and run.emergency:
        return urgent.emergency(session)
    if run and run.draft:
        return await _drafted(session, parse(run.draft))
    return await _planned(session, await plan(session))


async def _ask_model(session: Session) -> Transcript | None:
    turn = session.turn
    may_ask = session.allowance.model and turn.attempts <= MODEL_ATTEMPTS
    if session.services.anthropic is None or not may_ask:
        return None
    view = await asyncio.to_thread(read_view, session.runtime, turn.scope)
    system = await asyncio.to_thread(prompt.system, session.runtime)
    opening = prompt.opening(
        turn, session.conversation, session.inbound, view.layers, _limit(session), now()
    )
    return await loop.run_model(session, system, opening)


async def _drafted(session: Session, cites: list[Cite]) -> Reply:
    """The model's choice of statements, with its own words if they are allowed."""
    words = own_words_in(cites)
    references = [cite for cite in cites if not is_own(cite)]
    facts, outcome = await run_required_checks(session), None
    if not any(call.finding or call.layer_id or call.image_blob for call in facts.calls):
        # Whatever the draft says, a question about a place must be looked up.
        outcome = await plan(session)
        facts = await run_required_checks(session)
        is_vague = cites == ["where"] and all(is_wide(site.place) for site in facts.sites)
        if _needs_no_place(cites, facts) or (is_vague and facts.sites):
            facts = replace(facts, calls=[], layers=[])
        elif facts.sites or facts.described or _assemble(session, [], facts).says_something:
            reason = "The model answered without looking anything up."
            phrases = [cite for cite in references if cite != REPORT]
            return await _planned(session, outcome, phrases, words, reason)
    rest = _assemble(session, references, facts)
    reviewer = functools.partial(own_words.review, session)
    kept, objection = await own_words.vet(cites, rest, facts, session.settings, reviewer)
    if not _assemble(session, kept, facts).says_something:
        return await _planned(session, outcome or await plan(session), [], words, objection)
    meaning = session.inbound.meaning
    is_plain = meaning is not None and meaning.danger < _DANGER_DESPITE_THE_MODEL
    question = outcome.question if outcome else None
    reply = await _send(session, kept, facts, Outcome(question=question, is_plain=is_plain))
    reply.author = "model"
    return _with_verdict(reply, words, objection)


def _needs_no_place(cites: Sequence[Cite], facts: Facts) -> bool:
    """Whether the draft only explains something, and the text names no place and changed no watch.
    The last answer is then not sent again.
    """
    explains = all(isinstance(cite, str) and is_explanation(cite) for cite in cites)
    names_nothing = all(found.names_nothing for found in facts.findings(FoundPlaces))
    has_position = facts.inbound is not None and facts.inbound.position is not None
    return explains and names_nothing and not (has_position or confirmations(facts))


async def _planned(
    session: Session,
    outcome: Outcome,
    phrases: Sequence[Cite] = (),
    dropped_words: Sequence[str] = (),
    objection: str | None = None,
) -> Reply:
    facts, text = await run_required_checks(session), session.inbound.text
    cued = [name for name, own in own_phrases(session.settings).items() if own.is_cued_by(text)]
    cites = [*cued, *(outcome.cites or [REPORT]), *phrases]
    if cued and not facts.sites:
        cites = [cite for cite in cites if cite not in ("abilities", "where")]
    if not _assemble(session, cites, facts).says_something:
        return Reply(body=fixed.say("apology", session.conversation), author="fixed")
    reply = await _send(session, cites, facts, outcome)
    return _with_verdict(reply, dropped_words, objection) if dropped_words else reply


async def _send(session: Session, cites: Sequence[Cite], facts: Facts, outcome: Outcome) -> Reply:
    if session.recent_alarm or (session.inbound.urgency == "possible" and not outcome.is_plain):
        cites = [*cites, phrase("danger_line", facts.voice, Need.MUST)]
    if session.allowance.reserve and not own_words.has_close_hazard(facts):
        raise NothingClose
    if session.turn.is_late(now()):
        forms = facts.voice.forms("caution.late", age=facts.voice.age(session.turn.created_at))
        cites = [*cites, Statement("caution", "late", forms, Rank.PREFACE, Need.MUST)]
    assembled = _assemble(session, cites, facts)
    map_id, notes = await reply_map.draw(session, outcome.drawing, assembled, facts)
    if notes:
        assembled = _assemble(session, [*cites, *notes], facts)
    await remember(session, assembled, facts, outcome.question)
    body = assembled.composed.body
    return Reply(body=body, map_id=map_id, author="template", statements=assembled.trace())


def _assemble(session: Session, cites: Sequence[Cite], facts: Facts) -> Assembled:
    """Most turns ask for the same reply several times, so the last one is kept."""
    last = session.last_assembled
    if last is None or last[0] is not facts or last[1] != list(cites):
        shown = session.turn.transcript.references if session.turn.transcript else []
        assembled = assemble(cites, facts, session.settings, _limit(session), shown)
        last = session.last_assembled = facts, list(cites), assembled
    return last[2]


def _with_verdict(reply: Reply, words: Sequence[str], objection: str | None) -> Reply:
    reply.verdict = Verdict(passed=objection is None, reasons=[objection] if objection else [])
    reply.statements += [
        Traced(kind="own_words", key="own", text=each, fate="dropped", why=objection)
        for each in (words if objection else ())
    ]
    return reply


def _limit(session: Session) -> int:
    if session.conversation.device == "satellite":
        return gsm.SATELLITE_LIMIT
    return OPERATOR_LIMIT if session.turn.operator else gsm.PHONE_LIMIT
