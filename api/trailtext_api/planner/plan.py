"""The keyword planner, which answers when no model does. It calls tools and cites statements."""

from trailtext.geography.names import key_of
from trailtext.hazards import CLOSURE, WILDFIRE
from trailtext.queries.proximity import Proximity
from trailtext.queries.towns import NearestTowns
from trailtext.reading.location import read_location
from trailtext.records.inbound import Inbound
from trailtext.statements.statement import Rank
from trailtext_api.planner import chargers, doubt, logs, maps, recall, watches
from trailtext_api.planner.calls import call_once, note, vital
from trailtext_api.planner.follow_ups import as_before, in_context
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.preferences import wishes
from trailtext_api.planner.report import report
from trailtext_api.planner.request import SMALL_TALK, WATCHES, Request, history, is_definition
from trailtext_api.planner.resuming import read_in_context
from trailtext_api.planner.subject import (
    FoundNames,
    Subject,
    find_subject,
    stray_words,
    unavailable,
    unchecked,
)
from trailtext_api.replies.facts import MOST_SITES
from trailtext_api.replies.references import REPORT, Cite
from trailtext_api.session import Session

_VITAL = ("report_fire", "smoke_source", "overdue", "how_to_erase", "cannot_text_others")
"""A sender who was not told one of these could think that something has been done."""
_ABOUT_US = ("text_911", "how_to_watch", "how_to_stop", "watch_means", "privacy", "about")
_NEEDS_NO_FACTS = ("how_to_erase", "cannot_text_others", *_ABOUT_US)
_UNKNOWN_REQUEST = 0.3
_MOST_STRAY_WORDS, _MOST_WORDS_AROUND_A_NAME = 2, 7


def skips_model(inbound: Inbound) -> bool:
    """Whether it is a watch command, or leaves nothing for a model to do."""
    if _is_wordless(inbound) or "watch_command" in inbound.requests:
        return True
    where = read_location(inbound.text)
    return bool(where.unread) and not inbound.position and len(where.words) <= _MOST_STRAY_WORDS


async def plan(session: Session) -> Outcome:
    """Call the tools that the text needs."""
    if _is_wordless(session.inbound):
        return Outcome(["wordless" if session.turn.attachments else "abilities", "danger_line"])
    if session.turn.operator and "logs" in session.inbound.requests:
        return await logs.review(session)
    request, names = await read_in_context(session)
    if names and doubt.is_only_a_cry(request, names):
        return Outcome(["danger_line"])
    request = in_context(session, request, names) if names else request
    said = [*_confirmations(session), *_phrases(session, request), *maps.refusals(session, request)]
    outcome = await _look_up(session, request, names, has_reply=bool(said))
    is_placeless = not (names and (names.found.places or names.found.unsettled))
    if is_placeless and outcome.question and request.inbound.is_after_sos:
        outcome = Outcome(["danger_line"])  # Their position is for 911, and not for us.
    elif (
        is_placeless and (outcome.question or "abilities" in outcome.cites) and _is_general(request)
    ):
        said = [cite for cite in said if cite != "cannot_answer"]
        outcome = Outcome([] if said else [note(session, "not_known", Rank.PREFACE), "abilities"])
    elif "abilities" in outcome.cites and "cannot_answer" in said:
        said[said.index("cannot_answer")] = note(session, "not_known", Rank.PREFACE)
    # What was asked for by name is given room before the rest of the report.
    at = outcome.cites.index(REPORT) if REPORT in outcome.cites else 0
    outcome.cites[at:at] = said
    return doubt.weigh(session, request, names, outcome) if names else outcome


async def _look_up(
    session: Session, request: Request, names: FoundNames | None, *, has_reply: bool
) -> Outcome:
    if names is None:
        return unavailable(session)
    found, where = names.found, request.where
    if request.asks(*WATCHES):
        outcome = await watches.manage(session, request, names)
        if outcome.question or not _also_asks(request):
            return outcome
        also = await _about_a_place(session, request, names)
        return Outcome([*outcome.cites, *also.cites], also.drawing)
    is_named = bool(found.places or found.fires or found.unsettled)
    if request.asks("explain_map") and not is_named:
        return await maps.explain(session, request)
    if request.asks("phone_number") and not (is_named or request.kinds):
        return Outcome(["private"])
    is_asked = request.lookups or request.is_travelling or _is_asked_again(session, request)
    is_brief = request.inbound.is_question or len(where.words) <= _MOST_WORDS_AROUND_A_NAME
    if request.asks(*_NEEDS_NO_FACTS) and not (request.kinds or is_asked):
        return Outcome()
    if is_asked or is_named or session.inbound.sender or where.unread:
        outcome = await _about_a_place(session, request, names)
        if not (has_reply or outcome.question) and _may_ask_more(request, names):
            outcome.cites.append(note(session, "not_sure"))
    elif has_reply and not request.asks("cannot_answer", "beyond"):
        is_about_a_place = not request.asks(*SMALL_TALK)
        return Outcome(unchecked(session, request, names.doubted) if is_about_a_place else [])
    elif found.unknown and is_brief and not request.asks("cannot_answer"):
        return await _about_a_place(session, request, names)
    elif found.names_nothing and _may_follow_up(session, request):
        outcome = await _follow_up(session, request, names)
    else:
        return Outcome(["abilities", vital(session, "danger_line")])
    return outcome


def _may_ask_more(request: Request, names: FoundNames) -> bool:
    """Whether it asks something about its place that neither a cue nor the classifier knows."""
    meaning = request.inbound.meaning
    is_unknown = meaning is not None and meaning.probability < _UNKNOWN_REQUEST
    is_open = request.inbound.is_question and request.is_bare and not request.is_travelling
    return is_unknown and is_open and bool(stray_words(request, names))


def _is_general(request: Request) -> bool:
    """Whether it is about no place, so that none need be asked for."""
    if request.where.here or request.asks("is_out", *WATCHES):
        return False
    defined = {name for name in request.phrases if is_definition(name)}
    # "Is the air ok for running" gets the scale, and needs a place too. "Is 85 bad" does not.
    defined -= set() if any(map(str.isdigit, request.inbound.text)) else {"aqi_means"}
    is_ours = request.asks(*_ABOUT_US, "if_fire_comes", "who_to_ask", "report_fire", "data_sources")
    return is_ours or bool(defined) or request.asks("asks_meaning", "beyond", "cannot_text_others")


def _may_follow_up(session: Session, request: Request) -> bool:
    """A text just after an answer is about the same place, unless it seems off the subject."""
    last = recall.answered(session)[:1]
    if not last or last != history(session)[-1:] or request.asks("cannot_answer", "asks_meaning"):
        return False
    return request.inbound.is_question or bool(last[0].told)


async def _follow_up(session: Session, request: Request, names: FoundNames) -> Outcome:
    """It was not understood. A hazard bears repeating, but "none" could be taken for its answer."""
    if not history(session)[-1].told:
        return Outcome([note(session, "not_understood", Rank.ANSWER), "danger_line"])
    again = as_before(session, request)
    outcome = await _about_a_place(session, again, names)
    is_of_the_air = again.asks("air") and request.inbound.is_question
    outcome.cites.append("aqi_means" if is_of_the_air else note(session, "not_sure"))
    return outcome


async def _about_a_place(session: Session, request: Request, names: FoundNames) -> Outcome:
    if redrawn := await maps.redraw(session, request, names):
        return redrawn
    subject = await find_subject(session, request, names)
    if isinstance(subject, Outcome):
        return subject
    if chargers.is_asked(request) and subject.places:
        outcome = await chargers.find(session, request, subject.places[0].location)
    elif request.asks("town"):
        await call_once(
            session, (NearestTowns.tool, {"location": _near(session, request, subject)})
        )
        is_all = request.lookups <= {"town", WILDFIRE.name, "distance", "nearest"}
        outcome = Outcome([REPORT] if is_all else await report(session, request, subject))
    else:
        drawing = maps.drawing_for(session, request, subject)
        outcome = Outcome(await report(session, request, subject), drawing)
    outcome.cites += [] if _are_fires_in_range(session, request, names) else subject.notes
    return outcome


def _are_fires_in_range(session: Session, request: Request, names: FoundNames) -> bool:
    """Whether the words that were not known turned out to name fires that were then measured."""
    measured = (found for call in session.turn.calls if (found := call.found(Proximity)))
    fires = {key_of(h.name) for found in measured for h in found.nearest[:1] if h.is_fire}
    is_all = len(names.found.places) <= MOST_SITES and not request.where.unread
    return is_all and bool(names.doubted) and fires.issuperset(map(key_of, names.doubted))


def _near(session: Session, request: Request, subject: Subject) -> str:
    """The fire or the place whose nearest town is wanted."""
    fires = [fire["name"] for fire in subject.fires]
    if subject.is_remembered and request.asks("that_fire"):
        fires = fires or recall.told_fires(session, request)
    return f"{fires[0]} fire" if fires else subject.places[0].location


def _confirmations(session: Session) -> list[Cite]:
    return [note(session, f"wish.{wish.name}") for wish in wishes(session.inbound)]


def _phrases(session: Session, request: Request) -> list[Cite]:
    names = [name for name in request.phrases if name != "maps_off"]
    if request.inbound.is_after_sos:
        names = [name for name in names if name != "who_to_ask"]  # It is 911.
    if request.asks(*WATCHES):
        names = [name for name in names if name != "cannot_text_others"]
    if (
        request.lookups
        or request.inbound.position
        or request.asks("also")
        or wishes(request.inbound)
    ):
        names = [name for name in names if name not in SMALL_TALK]
    if request.asks("someone_else") and (request.where.days_ago or request.asks("cannot_judge")):
        is_walking = request.where.miles or request.where.heading or request.where.trails
        names = ["cannot_locate", *names] if is_walking else names
    is_on_foot = request.where.trails or request.where.miles or request.asks("the_trail")
    if request.asks(CLOSURE.name) and request.asks("is_open", "a_road") and not is_on_foot:
        names.append("roads")
    first = Rank.PREFACE if request.asks("report_fire") else Rank.ADVICE
    names += ["cannot_answer"] * request.asks("beyond")
    names += ["forward"] * request.asks("forward")
    return [vital(session, name, first) if name in _VITAL else name for name in names]


def _also_asks(request: Request) -> bool:
    """Whether a text about a watch also asks what is there now."""
    starts = [start for start, _ in request.inbound.understood]
    watch_at = min(request.position_of(name) for name in WATCHES if request.asks(name))
    is_before = bool(starts) and starts[0] < watch_at and request.inbound.is_question
    is_other = request.wants_picture or request.asks("weather", "air")
    is_refused = request.asks("cannot_text_others", "phone_number")
    return bool(request.lookups) and (is_before or is_other) and not is_refused


def _is_asked_again(session: Session, request: Request) -> bool:
    """ "In Spanish", "in km" and "what about the trail" ask for the last answer in another form."""
    if request.asks("forward") or (request.asks("same_again") and request.asks("the_trail")):
        return bool(recall.answered(session))
    if request.asks("roads") and any(last.told for last in recall.answered(session)[:1]):
        return True  # Whoever would drive there must hear of its hazards again.
    is_reworded = request.asks("language", "use_km", "use_miles", "data_sources")
    return is_reworded and any(
        e.fires or request.asks("data_sources") for e in recall.answered(session)[:1]
    )


def _is_wordless(inbound: Inbound) -> bool:
    return not inbound.position and not any(character.isalnum() for character in inbound.text)
