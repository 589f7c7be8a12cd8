"""Settling which place a request is about, by trying its phrases on the tools."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from trailtext.geography.positions import write_position
from trailtext.reading.inbound import Inbound
from trailtext.reading.keywords import words_of
from trailtext.records.base import now
from trailtext.records.conversation import Question
from trailtext.records.turn import Call
from trailtext.sources.trail import Trail
from trailtext.types import Json
from trailtext.wording.lines import Line, Rank
from trailtext.wording.voice import Voice
from trailtext_api.planner.outcome import Outcome, saying
from trailtext_api.planner.phrases import Phrase
from trailtext_api.planner.request import Request
from trailtext_api.tools.caller import POSITION_LIFE, recent_position
from trailtext_api.turns.facts import UNRESOLVED, status_of
from trailtext_api.turns.session import Session

Asked = tuple[str, Json]


@dataclass(frozen=True)
class Settled:
    phrase: Phrase
    calls: list[Call]
    lines: list[Line]
    """Says so if the place is not the one that was named."""


async def locate(
    session: Session, request: Request, asks: Callable[[Phrase], Sequence[Asked]]
) -> Settled | Outcome:
    """Make the calls for each likely place until one is understood, or else ask the sender."""
    reader = session.conversation
    named, known = _named(session, request), _known(session, request)
    is_sure = any(phrase.marked for phrase in named)
    # A question back costs a satellite sender two messages, so their device's position stands in.
    fallback = known if known and (session.inbound.sender or not is_sure) else None
    for phrase in [*named, *filter(None, [fallback])]:
        calls = await call_once(session, *asks(phrase))
        # Trail Creek is a place, though no trail is found there.
        placing = [call for call in calls if call.name != Trail.tool] or calls
        status = next(filter(None, map(_unresolved, placing)), None)
        if status is None:
            lines = [_stand_in(Voice.of(reader, now()))] if phrase is fallback and is_sure else []
            return Settled(phrase, calls, lines)
        if status == "ambiguous" and (phrase.marked or not session.inbound.sender):
            choices = next(c.result["choices"] for c in calls if c.result and "choices" in c.result)
            question = Question(text=request.text, location=phrase.text, choices=choices)
            return Outcome(question=question)
        if phrase.is_mile and phrase.text.startswith(("pct", "mi", "mm", "sobo", "km")):
            break
    if is_sure:
        return Outcome(question=Question(text=request.text))
    return saying(
        "unclear" if is_garbled(session.inbound) else "where", reader, Question(text=request.text)
    )


async def call_once(session: Session, *asked: Asked) -> list[Call]:
    """Make calls as the planner, except those that the model made before it failed."""
    made = [_by_model(session, *call) for call in asked]
    lacking = [call for call, earlier in zip(asked, made, strict=True) if earlier is None]
    fresh = iter(await session.call("planner", *lacking))
    return [earlier or next(fresh) for earlier in made]


def _by_model(session: Session, name: str, arguments: Json) -> Call | None:
    """The model may have said more of the place: "Stehekin, WA" for "stehekin"."""
    wanted = set(words_of(str(arguments)))
    for call in session.turn.calls:
        is_same = call.name == name and wanted <= set(words_of(str(call.arguments)))
        if (
            call.by == "model"
            and is_same
            and status_of(call) not in UNRESOLVED
            and not call.is_error
        ):
            return call if call.result else None
    return None


def is_garbled(inbound: Inbound) -> bool:
    """The sender tried to give a position and failed. A messenger's own link is no such attempt."""
    return inbound.unclear is not None and not (inbound.device and inbound.unclear == "link")


def _unresolved(call: Call) -> str | None:
    status = status_of(call)
    return status if status in UNRESOLVED else None


def _named(session: Session, request: Request) -> list[Phrase]:
    if typed := session.inbound.typed:
        return [Phrase(write_position(typed))]
    phrases = request.places
    if _known(session, request) and (request.here or request.heading or request.says("ahead")):
        return [phrase for phrase in phrases if phrase.marked and not phrase.is_whole_pct]
    return phrases


def _known(session: Session, request: Request) -> Phrase | None:
    """The sender's position or the last place, unless they are too old to go by."""
    reader, inbound = session.conversation, session.inbound
    if inbound.typed or is_garbled(inbound):
        return None
    fix, place = recent_position(reader), reader.place
    named_at = reader.place_at
    if (
        place
        and named_at
        and now() - named_at < POSITION_LIFE[reader.device]
        and not inbound.sender
    ):
        is_newer = fix is None or (named_at >= fix.at and not request.here)
        if is_newer and (place.kind == "point" or not request.here):
            return Phrase(place.name.lower())
    return Phrase(write_position(fix)) if fix else None


def _stand_in(voice: Voice) -> Line:
    words = voice.say("Place not found; used your position.", "No hallé el lugar; usé su posición.")
    return Line(Rank.NOTE, [words], "always")
