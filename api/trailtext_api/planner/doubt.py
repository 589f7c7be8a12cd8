"""Whether a text was understood well enough to do without the danger line."""

from dataclasses import replace

from trailtext.hazards import SMOKE
from trailtext.records.inbound import Meaning
from trailtext.statements.statement import Need, Rank
from trailtext_api.planner.calls import note, vital
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.preferences import wishes
from trailtext_api.planner.request import WATCHES, Request
from trailtext_api.planner.subject import FoundNames, stray_words, unread_words
from trailtext_api.replies.references import NO_COMFORT, REPORT, Cite
from trailtext_api.session import Session

_ASKING_DANGER, _TELLING_DANGER = 0.35, 0.06
"""The classifier's danger from which a question is doubted, and a text that asks nothing."""
_LEADING_DANGER, _POSSIBLE_CRISIS = 0.28, 0.15
_LIKELY_DANGER = 0.5
"""From here, 911 leads the reply even to a question."""
_UNCLASSIFIED = Meaning(request="", probability=0, danger=0)
_CALM = (
    *WATCHES,
    "how_to_erase",
    "welcome",
    "asks_meaning",
    "beyond",
    "forward",
    "text_911",
    "about",
)
_MENUS = ("where", "abilities", "cannot_answer", "danger_line")
_BESIDE_THE_POINT = ("cannot_predict", "data_sources", "roads")
"""From someone in danger, "how long?" and "the road is blocked" are about their rescue."""
_MENU_KEYS = ("911", "not_understood", "not_sure", "question")


def weigh(session: Session, request: Request, names: FoundNames, outcome: Outcome) -> Outcome:
    """A cry for help can name a fire or come with a position, and match no other cue."""
    inbound, found, alarm = request.inbound, names.found, session.recent_alarm
    meaning, stray = inbound.meaning or _UNCLASSIFIED, len(stray_words(request, names))
    is_named = bool(found.places or found.fires or found.unsettled)
    is_understood = bool(request.lookups or request.phrases or is_named or wishes(inbound))
    is_asking = (inbound.is_question and is_understood) or request.asks(*_CALM)
    is_asking = is_asking or "abilities" in inbound.requests
    is_a_request = (not request.is_bare and inbound.understood) or (
        is_named and inbound.is_question
    )
    is_a_request = is_a_request and not (outcome.question and not is_named)
    is_about_us = not (request.lookups or is_named or wishes(inbound) or request.asks(*WATCHES))
    if alarm and (not is_a_request or (is_about_us and not request.asks("how_to_erase"))):
        is_doubted, is_asking = True, False
    elif inbound.meaning is None:
        is_doubted = not is_asking and stray > is_named
    elif is_asking:
        is_doubted = inbound.urgency == "possible" and meaning.danger >= _ASKING_DANGER
    elif is_named or request.is_travelling or not unread_words(request, names):
        is_doubted = meaning.danger >= (_TELLING_DANGER if stray else _ASKING_DANGER)
    else:
        is_doubted = meaning.danger >= _TELLING_DANGER or (stray > 0 and not is_understood)
    is_doubted |= session.inbound.meaning is None and session.inbound.urgency == "possible"
    outcome.is_plain = not is_doubted
    # A danger of 1 is not the classifier's: it stands for an alarm's words about the past.
    is_likely = _LIKELY_DANGER <= meaning.danger < 1
    is_told = not is_asking and (alarm or meaning.danger >= _LEADING_DANGER)
    if is_doubted and (is_told or is_likely):
        is_crisis = alarm.is_crisis if alarm else stray and meaning.crisis >= _POSSIBLE_CRISIS
        may_ask = not alarm and meaning.danger < _ASKING_DANGER
        # In "mud and boulders came through the house" nobody asks how Boulder is.
        is_wanted = may_ask or is_asking or inbound.topics
        outcome.cites += [NO_COMFORT] * (not is_wanted)
        return _led_by_help(session, outcome, bool(is_crisis) and not is_named, may_ask)
    if is_doubted:
        outcome.cites.append(vital(session, "danger_line"))
    return outcome


def is_only_a_cry(request: Request, names: FoundNames) -> bool:
    """Whether the SOS reply has said all there is to say. Cries for help hold words such as
    "smoke" and "anything" too, so those make no question.
    """
    inbound, found = request.inbound, names.found
    if not inbound.is_after_sos or found.places or found.fires or found.unsettled:
        return False
    cued = {*inbound.topics, *inbound.requests} - {SMOKE.name, "smoke_source", "report"}
    asked = {*request.lookups, *request.phrases, *WATCHES, "evacuation", "closures"}
    is_general = request.asks("if_fire_comes", "about")
    return not inbound.is_question or (cued.isdisjoint(asked) and not is_general)


def _led_by_help(session: Session, outcome: Outcome, is_crisis: bool, may_ask: bool) -> Outcome:
    """Someone who may be in danger hears of 911 first and gets no menu."""
    first = replace(note(session, "danger.first", Rank.ORDER), key="911")
    first = vital(session, "crisis_988", Rank.ORDER) if is_crisis else first
    rest = [cite for cite in outcome.cites if not _is_menu(cite)]
    rest = [cite for cite in rest if cite not in _BESIDE_THE_POINT]
    if session.recent_alarm and (position := session.inbound.position):
        rest.insert(0, note(session, "danger.position", Rank.ORDER, position=position))
    is_placeless = outcome.question or "abilities" in outcome.cites
    if is_placeless and may_ask and not is_crisis:
        rest.append(replace(note(session, "danger.or_ask", Rank.ADVICE), need=Need.SPARE))
    return replace(outcome, cites=[first, *rest, REPORT])


def _is_menu(cite: Cite) -> bool:
    return cite in _MENUS if isinstance(cite, str) else cite.key in _MENU_KEYS
