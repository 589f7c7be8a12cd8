"""One turn from claim to delivery. Every step is saved or safe to repeat."""

import asyncio
import contextlib
import functools

import structlog
from redis import RedisError
from starlette.concurrency import run_in_threadpool

from trailtext.erasure import erase
from trailtext.errors import Pending
from trailtext.monitoring import tallies
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.message import Message
from trailtext.records.place import Fix
from trailtext.records.turn import Reply, Turn
from trailtext.sms import gsm, outbox
from trailtext.sms.inbound import read_text
from trailtext.stores.inbox import Claim
from trailtext.wording import fixed
from trailtext.wording.refusals import REFUSALS
from trailtext_api.services import Services
from trailtext_api.tools.caller import open_conversation
from trailtext_api.turns import quotas, urgent
from trailtext_api.turns.answer import answer
from trailtext_api.turns.attachments import attached_pin
from trailtext_api.turns.session import Session, Superseded

TURN_ENDED_CHANNEL = "turns:ended"
MAX_STARTS = 8
"""A text that keeps stopping its process gets an apology, and stops blocking its sender."""

log = structlog.get_logger()


async def run_turn(services: Services, claim: Claim) -> None:
    def start(turn: Turn) -> bool:
        if turn.ended:
            return False
        turn.state, turn.owner, turn.started_at = "running", claim.owner, turn.started_at or now()
        turn.attempts += 1
        return True

    turns = services.runtime.tables.turns
    if turn := await asyncio.to_thread(turns.update, claim.turn_id, start):
        with contextlib.suppress(Superseded):
            session = await _open(services, turn)
            if turn.reply is None:
                turn.reply = await _reply(session)
                await session.save()
            await _deliver(session)
            await _finish(session)


async def _open(services: Services, turn: Turn) -> Session:
    """Read the text, and note what it shows of its sender."""
    if turn.attachments and turn.pin is None:
        turn.pin = await asyncio.to_thread(attached_pin, services.settings, turn.attachments)
    inbound = read_text(turn.text, pin=turn.pin)

    def note(conversation: Conversation) -> None:
        conversation.address = turn.address
        conversation.via = turn.via or conversation.via
        conversation.device = inbound.device or conversation.device
        conversation.language = inbound.language or conversation.language
        if position := inbound.sender or inbound.typed:
            conversation.position = Fix(lat=position.lat, lon=position.lon, at=turn.created_at)

    conversation = await asyncio.to_thread(open_conversation, services.runtime, turn.scope, note)
    return Session(services, turn, conversation, inbound)


async def _reply(session: Session) -> Reply | None:
    turn = session.turn
    standing = await asyncio.to_thread(session.runtime.senders.standing, turn.scope)
    if standing == "blocked" or (standing and not turn.urgent):
        turn.note = f"The sender is {standing}."
        return None
    if turn.urgent:
        return await asyncio.to_thread(urgent.respond, session)
    if session.inbound.reaction:
        turn.note = "A reaction needs no answer."
        return None
    allowed = await asyncio.to_thread(quotas.allowance, session.services, turn)
    if allowed.refusal:
        turn.note = f"A limit applied: {allowed.refusal}."
        words = REFUSALS[allowed.refusal][session.conversation.language]
        return (
            Reply(body=gsm.plain(words, satellite=True), author="fixed") if allowed.tell else None
        )
    session.economy = not allowed.model
    reply = await _answer_or_apologise(session)
    if reply and not allowed.pictures:
        reply.map_id, turn.note = None, "No map: the SMS budget is nearly spent."
    return reply


async def _answer_or_apologise(session: Session) -> Reply | None:
    if session.turn.attempts <= MAX_STARTS:
        try:
            return await answer(session)
        except (Superseded, RedisError):
            raise
        except Exception:
            log.exception("answering failed")
    session.turn.note = "Answering failed."
    return Reply(body=fixed.say("apology", session.conversation), author="fixed")


async def _deliver(session: Session) -> None:
    """Return once Twilio has the messages, so that the sender's next answer cannot overtake."""
    messages = _messages(session.turn)
    if not messages:
        return
    services = session.services
    if session.turn.urgent:
        await _send_at_once(services, messages)
    else:
        post = functools.partial(outbox.post, services.runtime, messages)
        job_id = outbox.send_job_id(messages[0])
        await services.jobs.wait(job_id, outbox.MESSAGE_LIFE.total_seconds(), post)


async def _send_at_once(services: Services, messages: list[Message]) -> None:
    """An urgent reply waits behind no queue, and needs no worker."""
    batch = await run_in_threadpool(outbox.save, services.runtime, messages)
    while True:
        try:
            return await run_in_threadpool(
                outbox.deliver, services.runtime, services.provider, batch
            )
        except Pending as pending:
            await asyncio.sleep(pending.patience_s)


def _messages(turn: Turn) -> list[Message]:
    """The words first and complete in themselves, then the map."""
    if turn.reply is None or turn.via is None:
        return []
    words = Message(
        id=f"{turn.id}-text",
        scope=turn.scope,
        turn_id=turn.id,
        address=turn.address,
        via=turn.via,
        body=turn.reply.body,
        purpose="urgent" if turn.urgent else "answer",
        expires_at=now() + outbox.MESSAGE_LIFE,
    )
    picture = {"id": f"{turn.id}-map", "body": "", "map_id": turn.reply.map_id}
    return [words, words.model_copy(update=picture)] if turn.reply.map_id else [words]


async def _finish(session: Session) -> None:
    turn, runtime = session.turn, session.runtime
    turn.state, turn.finished_at = "answered" if turn.reply else "silent", now()
    if turn.transcript:
        # They are the same for every turn, and are needed only to resume one.
        turn.transcript.system, turn.transcript.tools = "", []
    if turn.urgent and session.inbound.keyword == "forget":
        await asyncio.to_thread(erase, runtime, turn.scope)
    else:
        await session.save()
    if turn.via is None:
        announcement = f"{turn.id} {turn.model_dump_json()}"
        await asyncio.to_thread(runtime.redis.publish, TURN_ENDED_CHANNEL, announcement)
    await asyncio.to_thread(tallies.turn_ended, runtime.redis, turn)
    log.info(
        f"turn {turn.state}",
        author=turn.reply and turn.reply.author,
        seconds=round((now() - turn.created_at).total_seconds(), 3),
    )
