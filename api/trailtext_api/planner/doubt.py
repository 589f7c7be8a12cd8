"""Whether a text was understood well enough to do without the danger line."""

from dataclasses import replace

from trailtext.hazards import WILDFIRE
from trailtext.reading.place_words import listed
from trailtext.records.inbound import Meaning
from trailtext.statements.statement import Rank
from trailtext_api.planner.calls import note, vital
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.request import WATCHES, Request
from trailtext_api.planner.subject import Names
from trailtext_api.replies.references import REPORT, Cite
from trailtext_api.session import Session

_MOST_STRAY_WORDS = 3
_SLIGHT_DANGER, _POSSIBLE_CRISIS = 0.4, 0.12
_UNCLASSIFIED = Meaning(request="", probability=0)


def weigh(session: Session, request: Request, names: Names, outcome: Outcome) -> Outcome:
    """A cry for help can name a fire or come with a position, and match no other cue."""
    inbound, found = session.inbound, names.found
    meaning, stray = inbound.meaning or _UNCLASSIFIED, stray_words(request, names)
    is_named = bool(found.places or found.fires or found.unsettled)
    is_asking = inbound.is_question and bool(request.lookups or request.phrases or is_named)
    is_specific = bool(
        request.lookups - {WILDFIRE.name} or request.is_travelling or request.asks(*WATCHES)
    )
    is_understood = is_asking or is_specific or bool(request.phrases)
    is_slight = meaning.danger < _SLIGHT_DANGER and is_named and is_understood
    is_accounted_for = meaning.danger < 1 and not stray and (is_named or is_understood)
    if inbound.urgency != "possible":
        if not is_understood and stray > (_MOST_STRAY_WORDS if is_named else 0):
            outcome.cites.append(vital(session, "danger_line"))
    elif meaning.crisis >= _POSSIBLE_CRISIS and stray and not (is_asking or is_named):
        outcome.cites = [vital(session, "crisis_988", Rank.PREFACE), *_answers(outcome)]
        outcome.is_plain = True
    elif is_slight or is_accounted_for:
        outcome.is_plain = True
    elif not (is_asking or is_named) and (not is_specific or "where" in outcome.cites):
        first = replace(note(session, "danger.first", Rank.ORDER), key="911")
        outcome.cites = [first, *_answers(outcome)]
    return outcome


def _answers(outcome: Outcome) -> list[Cite]:
    """Someone who may be in danger, and asked nothing, is not asked where they are."""
    return [cite for cite in outcome.cites if cite not in ("where", "abilities")] or [REPORT]


def stray_words(request: Request, names: Names) -> int:
    """How many words carry a meaning that is no part of a request or a name."""
    found = names.found
    spans = [each.span for each in found.places] + [each.span for each in found.fires]
    spans += [*(each.span for each in found.unsettled), *request.inbound.understood]
    small = listed("common", "determiners", "articles", "inside", "toward", "near", "and")
    return sum(
        word.text not in small and not any(start <= word.start < end for start, end in spans)
        for word in request.where.words
    )
