"""Texts that start, move, list and end watches."""

from dataclasses import replace

from trailtext.queries.fire import DescribeFire, FireDetails
from trailtext.queries.places import NamedPlace
from trailtext.queries.watches import (
    MOST_AHEAD_MILES,
    MOST_RADIUS_MILES,
    ListWatches,
    Started,
    StartWatch,
    StopWatch,
    Watching,
)
from trailtext.reading.keywords import words_of
from trailtext.reading.place_words import listed
from trailtext.records.base import now
from trailtext.records.watch import Watch
from trailtext.statements.statement import Rank
from trailtext.types import Json
from trailtext_api.planner.calls import call_once, note, voice_of
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.report import heading_at, miles_between
from trailtext_api.planner.request import Request
from trailtext_api.planner.subject import FoundNames, Subject, find_subject
from trailtext_api.replies.references import REPORT, Cite
from trailtext_api.session import Session

_USUAL_AHEAD_MILES = 50
_AHEAD = "ahead"
"""What `stop_watch` calls the watch that moves with its sender."""


async def manage(session: Session, request: Request, names: FoundNames) -> Outcome:
    is_start = request.asks("watch_start", "watch_move")
    if is_start and request.asks("cannot_text_others", "phone_number"):
        return Outcome([note(session, "watch.refused.not_yours", Rank.PREFACE)])
    # "Dont alert me" and "stop watching" hold the words that start a watch.
    starts_at = request.position_of("watch_start")
    stop_words = request.inbound.requests.get("watch_stop", "")
    is_apart = starts_at >= request.position_of("watch_stop") + len(stop_words)
    if request.asks("watch_stop") and is_start and is_apart:
        await _stop(session, request, _within(names, 0, starts_at))
        names = _within(names, starts_at, len(names.text))
    elif request.asks("watch_stop"):
        kept_from = request.position_of("keep") if request.asks("keep") else 0
        if kept_from > request.position_of("watch_stop"):
            names = _within(names, 0, kept_from)
            if names.found.names_nothing:
                return Outcome([note(session, "watch.which_to_end", Rank.PREFACE)])
        await _stop(session, request, names)
        return Outcome([REPORT])
    elif not is_start:
        await call_once(session, (ListWatches.tool, {}))
        return Outcome([REPORT])
    subject = await find_subject(session, request, names)
    if isinstance(subject, Outcome):
        subject.cites.insert(0, note(session, "watch.not_started", Rank.PREFACE))
        return subject
    subject.places = _to_watch(request, names, subject.places)
    return Outcome([*await _start(session, request, subject), *subject.notes, REPORT])


def _to_watch(request: Request, names: FoundNames, places: list[NamedPlace]) -> list[NamedPlace]:
    """The first after the request's words, and those that are listed with it. In "watch
    Wrightwood, I'm in Phoenix" the second is not to be watched.
    """
    asked_at = request.position_of("watch_start")
    in_order = sorted(places, key=lambda named: (named.span[0] < asked_at, named.span))

    def is_listed(named: NamedPlace) -> bool:
        before = names.text[: named.span[0]].rstrip()
        link = [word for word in words_of(before) if word not in listed("articles", "inside")][-1:]
        return before.endswith((",", "&", "+", "/")) or not listed("and").isdisjoint(link)

    return [*in_order[:1], *filter(is_listed, in_order[1:])]


async def _start(session: Session, request: Request, subject: Subject) -> list[Cite]:
    places = subject.places or await _by_the_fire(session, subject)
    if not places:
        return [note(session, "watch.refused.failed", Rank.PREFACE)]
    old = await _to_move(session, places[0]) if request.asks("watch_move") else None
    asked = [(StartWatch.tool, _arguments(session, request, named, old)) for named in places]
    calls = [call for each in asked for call in await call_once(session, each)]
    started = [found.watch for call in calls if (found := call.found(Started))]
    voice = voice_of(session)
    if old and started and old.id not in {watch.id for watch in started}:
        await call_once(session, (StopWatch.tool, {"location": old.place.name}))
        return [note(session, "watch.ended", places=voice.place(old.place))]
    # The standard report confirms only the last.
    earlier = [voice.place(found.watch.place) for c in calls[:-1] if (found := c.found(Started))]
    notes: list[Cite] = [note(session, "watch.also", places="; ".join(earlier))] * bool(earlier)
    return notes + [note(session, "watch.some_failed")] * (len(earlier) < len(calls) - 1)


def _arguments(session: Session, request: Request, named: NamedPlace, old: Watch | None) -> Json:
    where, place = request.where, named.place
    heading = heading_at(session, request, named)
    ahead_miles = where.ahead_miles or (old.ahead_miles if old else None)
    if place.kind == "point" and place.stretch and request.is_travelling and heading:
        ahead_miles = ahead_miles or _USUAL_AHEAD_MILES
    radius_miles = where.radius_miles or (old.radius_miles if old else None)
    until = request.inbound.requests.get("until", "").partition(" ")[2]
    given = {
        "location": named.location,
        "radiusMiles": radius_miles and min(radius_miles, MOST_RADIUS_MILES),
        "aheadMiles": place.stretch and ahead_miles and min(ahead_miles, MOST_AHEAD_MILES),
        "heading": heading or (old and old.place.stretch and old.place.stretch.heading),
        "days": where.days or (old and round((old.ends_at - now()).total_seconds() / 86400, 1)),
        "until": until,
    }
    return {name: value for name, value in given.items() if value}


async def _by_the_fire(session: Session, subject: Subject) -> list[NamedPlace]:
    (call,) = await call_once(session, (DescribeFire.tool, subject.fires[0]))
    found = call.found(FireDetails)
    return [NamedPlace(place=found.place, span=(0, 0), location=found.place.name)] if found else []


async def _to_move(session: Session, to: NamedPlace) -> Watch | None:
    """The watch that moves with the sender, or else the nearest."""
    (call,) = await call_once(session, (ListWatches.tool, {}))
    live = found.watches if (found := call.found(Watching)) else []
    return min(
        live, key=lambda w: (not w.ahead_miles, miles_between(w.place, to.place)), default=None
    )


async def _stop(session: Session, request: Request, names: FoundNames) -> None:
    found = names.found
    locations = [named.location for named in found.places]
    locations += [names.words(span) for span in (*names.doubts, *(f.span for f in found.fires))]
    if request.is_travelling:
        locations = [_AHEAD]
    if request.asks("everything") or not locations:
        await call_once(session, (StopWatch.tool, {}))
        return
    for location in locations[:3]:
        await call_once(session, (StopWatch.tool, {"location": location}))


def _within(names: FoundNames, start: int, end: int) -> FoundNames:
    found = names.found
    kept = {
        field: [each for each in getattr(found, field) if start <= each.span[0] < end]
        for field in ("places", "fires", "unsettled")
    }
    kept["unknown"] = [span for span in found.unknown if start <= span[0] < end]
    return replace(names, found=found.model_copy(update=kept))
