"""One turn from claim to delivery. Every step is saved or safe to repeat."""

import asyncio
import contextlib
from datetime import timedelta

import structlog
from redis import RedisError

from trailtext.reading.devices import device_of
from trailtext.records.base import now
from trailtext.records.conversation import Alarm, Conversation
from trailtext.records.place import Fix
from trailtext.records.turn import Reply, Turn
from trailtext.statements import fixed
from trailtext.stores import tallies
from trailtext.stores.commands import execute
from trailtext.stores.inbox import Claim, Inbox
from trailtext_api import quotas
from trailtext_api.services import Services
from trailtext_api.session import Session, Superseded
from trailtext_api.tools.caller import open_conversation
from trailtext_api.turns import reply_loops, urgent
from trailtext_api.turns.answer import NothingClose, answer
from trailtext_api.turns.attachments import attached_pin
from trailtext_api.turns.delivery import call_provider, deliver

TURN_ENDED_CHANNEL = "turns:ended"
MAX_STARTS = 8
"""A text that keeps stopping its process gets an apology, and stops blocking its sender."""
_YIELD_S = 0.1
_FINDINGS_LIFE = timedelta(minutes=15)

log = structlog.get_logger()


async def run_turn(services: Services, inbox: Inbox, claim: Claim) -> None:
    def start(turn: Turn) -> bool:
        # A claim can lapse before it is used. Taking the turn back from its new owner would have
        # that one drop it from the inbox, unanswered.
        if turn.ended or (turn.owner and not inbox.owns(claim)):
            return False
        if _is_outdated(services, turn):
            turn.calls, turn.transcript, turn.reply, turn.started_at = [], None, None, None
            turn.usage.calls = turn.usage.seconds = turn.attempts = 0
        turn.state, turn.owner, turn.started_at = "running", claim.owner, turn.started_at or now()
        turn.attempts += 1
        return True

    # A question that follows START or FORGET must meet its sender as the keyword leaves them.
    while inbox.priority == "normal" and await asyncio.to_thread(inbox.is_overtaken, claim):
        await asyncio.sleep(_YIELD_S)
    turns = services.runtime.tables.turns
    if turn := await asyncio.to_thread(turns.update, claim.turn_id, start):
        with contextlib.suppress(Superseded):
            session = await _open(services, turn)
            if turn.reply is None:
                turn.reply = await _reply_or_apologise(session)
                await session.save()
            await deliver(services, turn, fixed.say("apology", session.conversation))
            if turn.question_turn_id:
                await asyncio.to_thread(urgent.queue_question, session)
            await _finish(session)


def _is_outdated(services: Services, turn: Turn) -> bool:
    """What a turn found before a long outage would be read as new, so it starts over."""
    is_old = turn.started_at is not None and now() - turn.started_at > _FINDINGS_LIFE
    return (
        is_old and not turn.urgent and not services.runtime.tables.messages.count(turn_id=turn.id)
    )


async def _open(services: Services, turn: Turn) -> Session:
    """Read the text, and note what it shows of its sender."""
    if turn.attachments and turn.pin is None and turn.attempts < MAX_STARTS:
        turn.pin = await call_provider(attached_pin, services.provider, turn.attachments)
        turn.inbound = None if turn.pin else turn.inbound
    inbound = turn.inbound
    if inbound is None or inbound.meaning is None:
        inbound = await asyncio.to_thread(services.reader.read, turn)
    turn.urgent = turn.urgent or inbound.is_emergency

    def note(conversation: Conversation) -> None:
        conversation.address = turn.address
        conversation.via = turn.via or conversation.via
        conversation.device = device_of(inbound, conversation.device)
        conversation.language = inbound.language or conversation.language
        if inbound.is_emergency:
            conversation.alarm = Alarm(at=turn.created_at, is_crisis=inbound.urgency == "crisis")
        # An emergency that overtook this text has the newer position.
        is_latest = not conversation.position or conversation.position.at <= turn.created_at
        if is_latest and (position := inbound.sender or inbound.typed):
            conversation.position = Fix(
                lat=position.lat, lon=position.lon, at=turn.created_at, is_own=bool(inbound.sender)
            )

    conversation = await asyncio.to_thread(open_conversation, services.runtime, turn.scope, note)
    return Session(services, turn, conversation, inbound)


async def _reply(session: Session) -> Reply | None:
    if reply := await asyncio.to_thread(_reply_without_answering, session):
        return reply
    if session.turn.urgent or session.turn.note:
        return None
    try:
        reply = await answer(session) if session.turn.attempts <= MAX_STARTS else _apology(session)
    except NothingClose:
        return await asyncio.to_thread(_refusal, session, "over_budget")
    if session.inbound.is_after_sos and _adds_nothing(session, reply):
        session.turn.note = "The SOS reply was all that there was to say."
        return None
    return reply


def _reply_without_answering(session: Session) -> Reply | None:
    """An urgent text's reply or a refusal. The turn's note says why a text gets neither."""
    turn = session.turn
    turn.note = None
    standing = session.runtime.senders.standing(turn.scope, turn.address)
    if standing == "blocked" or (standing and not turn.urgent):
        turn.note = f"The sender is {standing}."
    elif session.inbound.reaction and not turn.urgent:
        turn.note = "A reaction needs no answer."
    elif reply_loops.is_loop(session):
        reply = None if turn.urgent else _refusal(session, "too_many")
        turn.note = "It looks like a machine's answer to our last reply."
        return reply
    elif turn.urgent:
        return urgent.respond(session)
    else:
        session.allowance = quotas.allowance(session.services, turn)
        if refusal := session.allowance.refusal:
            return _refusal(session, refusal)
    return None


def _refusal(session: Session, refusal: quotas.Refusal) -> Reply | None:
    """A sender is told once an hour, so that two machines cannot loop."""
    session.turn.note = f"A limit applied: {refusal}."
    if quotas.is_first(session.services, session.turn, f"told:{refusal}"):
        return Reply(body=fixed.say(refusal, session.conversation), author="fixed")
    return None


async def _reply_or_apologise(session: Session) -> Reply | None:
    try:
        reply = await _reply(session)
    except (Superseded, RedisError):
        raise
    except Exception:
        log.exception("answering failed")
        reply = _apology(session)
    if reply and reply.author == "fixed" and session.turn.is_late(now()):
        reply.body = fixed.admit_delay(reply.body, session.conversation, session.turn.created_at)
    return reply


def _adds_nothing(session: Session, reply: Reply) -> bool:
    keys = {statement.key for statement in reply.statements}
    keys -= set() if session.inbound.is_question else {"where", "question"}
    return bool(reply.statements) and keys <= {"911", "abilities", "cannot_answer", "danger.or_ask"}


def _apology(session: Session) -> Reply:
    session.turn.note = "Answering failed."
    return Reply(body=fixed.say("apology", session.conversation), author="fixed")


async def _finish(session: Session) -> None:
    turn, runtime = session.turn, session.runtime
    turn.state, turn.finished_at = "answered" if turn.reply else "silent", now()
    ending = tallies.turn_ended(turn)
    if turn.via is None:
        ending.append(("PUBLISH", TURN_ENDED_CHANNEL, f"{turn.id} {turn.model_dump_json()}"))
    if turn.urgent and session.inbound.keyword == "forget":
        await asyncio.to_thread(urgent.forget, session, itself=True)
        await asyncio.to_thread(execute, runtime.redis, ending)
    else:
        await session.save(then=ending)
    log.info(
        f"turn {turn.state}",
        author=turn.reply and turn.reply.author,
        seconds=round((now() - turn.created_at).total_seconds(), 3),
    )
