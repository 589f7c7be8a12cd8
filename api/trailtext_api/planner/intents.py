"""Everything that the planner understands, in the order in which it is tried."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import date
from zoneinfo import ZoneInfo

from trailtext.queries.fire import DescribeFire
from trailtext.records.conversation import Question
from trailtext.wording.lines import Line, Rank
from trailtext.wording.voice import Voice
from trailtext_api.planner import chargers, followups, logs, replies
from trailtext_api.planner.locating import call_once
from trailtext_api.planner.outcome import Outcome, saying
from trailtext_api.planner.phrases import Phrase
from trailtext_api.planner.report import report
from trailtext_api.planner.request import IMAGERY, PHONE_NUMBER, Request, gist_of, read
from trailtext_api.planner.topics import cue
from trailtext_api.turns import watching
from trailtext_api.turns.preferences import wishes
from trailtext_api.turns.session import Session

_MOST_BARE_WORDS = 5
_CONCERN = cue(
    r"ahead|anything|updates?|status|news|latest|conditions|safe|ok|okay|again|adelante|novedades"
    r"|seguro|burn|danger|peligro|worried"
)
_BARE_MILE = re.compile(r"(?:(?:and|y|now|(?:what|how) about) )?(\d{2,4}(?:\.\d)?)\W*$")
_NOTHING = re.compile(r"(?!)")


@dataclass(frozen=True)
class Intent:
    cue: re.Pattern[str]
    """Searched for in the text's gist."""
    plan: Callable[[Session, Request], Awaitable[Outcome | None]]
    """Calls tools. It returns None to leave the text to the intents below it."""
    words: re.Pattern[str] = _NOTHING
    """Its own words, which are not to be taken for a place."""


async def _refuse(session: Session, request: Request) -> Outcome | None:
    return None if request.topics else saying("private", session.conversation)


async def _confirm(session: Session, request: Request) -> Outcome | None:
    wished = wishes(request.text)
    if not wished or request.topics or session.inbound.typed:
        return None
    if any(phrase.marked for phrase in request.places):
        return None
    voice = Voice.of(session.conversation, session.turn.created_at)
    return Outcome([Line(Rank.ANSWER, [wish.confirm(voice)], "vital") for wish in wished])


async def _welcome(session: Session, request: Request) -> Outcome | None:
    return None if session.inbound.typed else saying("welcome", session.conversation)


async def _report(session: Session, request: Request) -> Outcome | None:
    """A place, a position or "anything ahead?" is a fire question, though it does not say so."""
    last = session.conversation.place
    if last and last.stretch and not request.places and (mile := _BARE_MILE.match(request.gist)):
        request = replace(request, places=[Phrase(f"mile {mile[1]}")])
    places = request.places
    is_clear = request.topics or request.wants_map or request.heading or request.ahead_miles
    if is_clear or session.inbound.position or any(phrase.is_trail for phrase in places):
        return await report(session, request)
    if request.here or _CONCERN.search(request.gist):
        return await report(session, request)
    if not places:
        return None
    words = len(request.gist.split())
    is_bare = words <= _MOST_BARE_WORDS and words - len(places[0].text.split()) <= 1
    is_marked = all(phrase.marked for phrase in places)
    if not (is_bare or is_marked):
        return None
    outcome = await report(session, request)
    is_no_place = outcome.question and not outcome.question.choices and not is_marked
    return None if is_no_place else outcome


_THANKS = re.compile(
    r"^(?:\W*\b(?:thanks?|thank you|thx|ty|ok|okay|got it|cool|great|so much|a lot|gracias|muchas"
    r"|vale|bye|adios)\b)+[^\w?]*$"
)
_TOWN = cue(
    r"(?:closest|nearest|next) (?:towns?|city|resupply)|what towns?|towns? (?:near|close)\w*"
    r"|(?:pueblos?|ciudad) mas cercan[oa]s?"
)
_CORNER = cue(
    r"(?:top|bottom|upper|lower)[ -](?:left|right)|corner|legend|esquina|(?:arriba|abajo) a la \w+"
    r"|(?:what|whats|que)\b.*\b(?:(?:on|in|en) (?:the|that|el) (?:map|pic|picture|mapa)"
    r"|(?:the|that|those|these) (?:\w+ )?(?:lines?|dots?|triangles?|shapes?|colou?rs?|blobs?))"
)
_REDRAW = cue(
    r"zoom(?:ed)?(?: (?:in|out))?|^(?:closer|wider)|^acerca(?:r|te)?(?! de)|aleja(?:r|te)?"
    r"|add|overlay|include|agrega|anade|pon|resend"
)
_FIRE = cue(
    r"(?:wild)?fire|incendio|how (?:big|large|contained)|contain\w+|acres|size|grow\w+|grown"
    rf"|{followups.HOW_FAR}"
)
_DETAIL = cue(r"how (?:big|large)|contain\w+|acres|size|grow\w+|second|third|1st|2nd|3rd|primer\w?")

INTENTS = [
    Intent(watching.STOP, watching.stop, watching.STOP_WORDS),
    Intent(watching.LIST, watching.listing, watching.LIST),
    Intent(watching.START, watching.start, watching.START_WORDS),
    Intent(PHONE_NUMBER, _refuse),
    Intent(cue(r"where (?:did|was|is|has)\b.*\b(?:text|texted|message|messaged)"), _refuse),
    Intent(logs.CUE, logs.review),
    Intent(chargers.CUE, chargers.find, chargers.WORDS),
    Intent(re.compile(""), _confirm),
    Intent(_THANKS, _welcome),
    Intent(_CORNER, followups.explain_map, _CORNER),
    Intent(_TOWN, followups.nearest_town, re.compile(f"{_TOWN.pattern}|{_DETAIL.pattern}")),
    Intent(_REDRAW, followups.redraw, _REDRAW),
    Intent(IMAGERY, followups.redraw),
    Intent(cue(r"topo|terrain|3d|contrast|^(?:map|mapa)(?= pl\w+| por\w*|\W*$)"), followups.redraw),
    Intent(_FIRE, followups.describe_fire, _DETAIL),
    Intent(re.compile(""), _report, _REDRAW),
]


async def plan(session: Session) -> Outcome:
    """Call the tools that the text needs."""
    text, today = session.inbound.text, _today(session)
    history = session.conversation.before(session.turn.id)
    if history and (question := history[-1].question):
        if DescribeFire.tool in history[-1].tools and (fire := replies.chosen(question, text)):
            await call_once(session, (DescribeFire.tool, {"name": fire}))
            return Outcome()
        if outcome := await _resume(session, question, read(text, today)):
            return outcome
    gist = gist_of(text)
    for intent in INTENTS:
        if intent.cue.search(gist):
            outcome = await intent.plan(session, read(text, today, intent.words))
            if outcome is not None:
                return outcome
    return saying("abilities", session.conversation)


async def _resume(session: Session, question: Question, reply: Request) -> Outcome | None:
    """Answer the text that we asked about, now that its place is known."""
    gist, has_position = gist_of(question.text), session.inbound.position is not None
    if any(i.words.search(reply.gist) for i in INTENTS) or wishes(reply.text):
        return None
    for intent in INTENTS:
        if intent.cue.search(gist):
            original = read(question.text, _today(session), intent.words)
            request = replies.resumed(question, original, reply, has_position)
            if request is reply:
                return None
            if outcome := await intent.plan(session, request):
                return outcome
    return None


def _today(session: Session) -> date:
    """In the west of the country, unless the conversation shows where the sender is."""
    place = session.conversation.place
    zone = ZoneInfo(place.timezone if place else "America/Los_Angeles")
    return session.turn.created_at.astimezone(zone).date()
