"""Emergencies and keywords: fixed replies, ahead of the model, every queue and every budget."""

from trailtext import erasure
from trailtext.channels import gsm, outbox
from trailtext.locales import say
from trailtext.records.conversation import Conversation
from trailtext.records.turn import Reply, Turn
from trailtext.runtime import Runtime
from trailtext.statements import fixed
from trailtext.stores.watches import end_watches
from trailtext_api import quotas
from trailtext_api.session import Session
from trailtext_api.tools.caller import recent_position

_MAYBE_CRISIS = 0.22


def respond(session: Session) -> Reply | None:
    """Act on the keyword, and return the reply. None where Twilio has confirmed it already."""
    turn, runtime, conversation = session.turn, session.runtime, session.conversation
    match session.inbound.keyword:
        case "stop":
            runtime.senders.mark(turn.scope, "opted_out")
            end_watches(runtime.tables, turn.scope, "opted_out")
            _cancel_pending(runtime, turn)
            body = fixed.say("stopped", conversation)
        case "start" | "yes":
            runtime.senders.unmark(turn.scope, "opted_out")
            body = fixed.say("started", conversation, session.example_mile)
        case "help":
            body = fixed.say("help", conversation, session.example_mile)
        case "forget":
            # This turn holds the number that the confirmation goes to. It is erased after that.
            forget(session, itself=False)
            body = fixed.say("forgotten", conversation)
        case _ if session.inbound.urgency == "crisis":
            return Reply(body=_plain("urgent.crisis", conversation), author="fixed")
        case _:
            if session.inbound.asks_something:
                turn.question_turn_id = f"{turn.id}-question"
            return emergency(session)
    if turn.provider_answered:
        turn.note = "Twilio confirmed the keyword itself."
        return None
    if not quotas.may_confirm(session.services, turn):
        turn.note = "The keyword was obeyed, but too many have been confirmed this hour."
        return None
    return Reply(body=body, author="fixed")


def forget(session: Session, *, itself: bool) -> None:
    sparing = quotas.outlasting_forget(session.services, session.turn)
    erasure.forget(session.runtime, session.turn, itself=itself, sparing=sparing)


def emergency(session: Session) -> Reply:
    conversation = session.conversation
    body = fixed.emergency(conversation, recent_position(conversation), session.turn.created_at)
    if (meaning := session.inbound.meaning) and meaning.crisis >= _MAYBE_CRISIS:
        longer = f"{body} {_plain('urgent.maybe_crisis', conversation)}"
        fits = conversation.device == "phone" or gsm.length(longer) <= gsm.SATELLITE_LIMIT
        body = longer if fits else body
    return Reply(body=body, author="fixed")


def queue_question(session: Session) -> None:
    """Have the question in an emergency text answered like any other. Safe to repeat."""
    turn = session.turn
    question = Turn(
        **turn.model_dump(
            include={"scope", "text", "address", "via", "pin", "operator", "created_at"}
        ),
        id=turn.question_turn_id or "",
        inbound=session.inbound.model_copy(update={"is_after_sos": True}),
    )
    session.services.inbox.accept(question)


def _plain(key: str, reader: Conversation) -> str:
    return gsm.plain(say(key, reader.language), satellite=reader.device == "satellite")


def _cancel_pending(runtime: Runtime, stop: Turn) -> None:
    def silence(turn: Turn) -> bool:
        if turn.ended or turn.urgent or turn.created_at > stop.created_at:
            return False
        turn.state, turn.owner, turn.reply, turn.note = "silent", None, None, "Cancelled by STOP."
        return True

    for turn_id in runtime.tables.turns.keys(None, scope=stop.scope):
        runtime.tables.turns.update(turn_id, silence)
    outbox.cancel_pending(runtime, stop.scope)
