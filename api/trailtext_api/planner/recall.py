"""What earlier texts were about."""

from trailtext.geography.positions import write_position
from trailtext.queries.fire import DescribeFire
from trailtext.queries.towns import NearestTowns
from trailtext.queries.watches import ListWatches, StopWatch
from trailtext.records.base import now
from trailtext.records.conversation import Exchange
from trailtext.records.place import Place
from trailtext.types import Heading
from trailtext_api.planner.request import Request, history
from trailtext_api.session import Session
from trailtext_api.tools.caller import POSITION_LIFE, recent_position
from trailtext_api.tools.map_tools import ViewMap

ORDINALS = ("first", "second", "third", "fourth")
_PLACELESS = {DescribeFire.tool, NearestTowns.tool, ViewMap.tool, ListWatches.tool, StopWatch.tool}


def answered(session: Session) -> list[Exchange]:
    """The recent exchanges in which something was looked up, newest first."""
    life = POSITION_LIFE[session.conversation.device]
    recent = [exchange for exchange in reversed(history(session)) if now() - exchange.at < life]
    return [exchange for exchange in recent if exchange.tools and not exchange.question]


def _on_a_subject(session: Session) -> list[Exchange]:
    return [e for e in answered(session) if e.fires or not _PLACELESS.issuperset(e.tools)]


def last_place(session: Session, *, is_own: bool) -> Place | str | None:
    """The last place, or the sender's position if that is newer, unless they are too old.

    With `is_own` it must be somewhere that the sender could be.
    """
    reader = session.conversation
    fix, place, named_at = recent_position(reader), reader.place, reader.place_at
    if place and named_at and now() - named_at < POSITION_LIFE[reader.device]:
        is_newer = fix is None or (named_at > fix.at and not is_own)
        if is_newer and (not is_own or place.kind == "point" or place.stretch):
            return place
    return write_position(fix) if fix else None


def last_heading(session: Session, place: Place) -> Heading | None:
    """The direction in which the sender was last walking this trail."""
    last = session.conversation.place
    before, stretch = last and last.stretch, place.stretch
    is_same_trail = before and stretch and before.trail_id == stretch.trail_id
    return before.heading if before and is_same_trail and answered(session) else None


def was_about_a_fire(session: Session) -> bool:
    """Whether the last answer was about a fire by name, and not about a place."""
    return any(exchange.about_fires for exchange in _on_a_subject(session)[:1])


def was_unanswered(session: Session) -> bool:
    """Whether the sender's last place is one that we asked about and never learnt."""
    asked = [e for e in history(session) if e.question or not _PLACELESS.issuperset(e.tools)]
    return any(e.question and e.question.location for e in asked[-1:])


def told_fires(session: Session, request: Request | None = None) -> list[str]:
    """The names in the last answer, or the one that a text such as "the second one" picks."""
    latest = _on_a_subject(session)
    fires = latest[0].fires if latest else []
    picked = [n for n, name in enumerate(ORDINALS) if request and request.asks(name)]
    return [fires[n] for n in picked if n < len(fires)] or fires
