"""Which places and fires a text is about. Where that is in doubt, the reply says so or asks."""

import re
from dataclasses import dataclass, field

from trailtext.geography.positions import write_position
from trailtext.queries.places import FindPlaces, FoundPlaces, NamedPlace, Unsettled
from trailtext.reading.gist import Gist
from trailtext.reading.keywords import words_of
from trailtext.reading.place_words import listed
from trailtext.records.conversation import Question
from trailtext.records.place import Place, Position
from trailtext.statements.names import harmless
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.types import Json, Span
from trailtext_api.planner import recall
from trailtext_api.planner.calls import note, vital, voice_of
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.request import GROWTH_PICTURES, ON_THE_TRAIL, Request
from trailtext_api.replies import cautions
from trailtext_api.replies.facts import MOST_SITES
from trailtext_api.replies.findings import choices
from trailtext_api.replies.references import Cite
from trailtext_api.session import Session

_ABOUT_ONE_FIRE = ("details", "compare", "cannot_see_crews", *GROWTH_PICTURES, *recall.ORDINALS)


@dataclass(frozen=True)
class FoundNames:
    """What the gazetteer found in a text."""

    text: str
    found: FoundPlaces

    def words(self, span: Span) -> str:
        return self.text[slice(*span)]

    @property
    def doubts(self) -> list[Span]:
        return [*(each.span for each in self.found.unsettled), *self.found.unknown]

    @property
    def doubted(self) -> list[str]:
        return [self.words(span) for span in self.doubts]


@dataclass
class Subject:
    places: list[NamedPlace] = field(default_factory=list)
    fires: list[Json] = field(default_factory=list)
    """The arguments of `describe_fire` for each."""
    fire_positions: list[Position] = field(default_factory=list)
    trail: NamedPlace | None = None
    """A whole trail that is named beside something more exact."""
    is_remembered: bool = False
    notes: list[Cite] = field(default_factory=list)


async def find_names(session: Session, text: str, **more: object) -> FoundNames | None:
    """None if the workers could not be asked."""
    (call,) = await session.call("code", (FindPlaces.tool, {"text": text, **more}))
    found = call.found(FoundPlaces)
    return FoundNames(text, found) if found else None


async def find_subject(session: Session, request: Request, names: FoundNames) -> Subject | Outcome:
    """The text's own places come first, then an attached position, then what is remembered."""
    found, sender = names.found, session.inbound.sender
    trail_names = {each.span for each in request.where.trails}
    whole = [p for p in found.places if p.span in trail_names and p.place.kind == "trail"]
    subject = Subject(
        places=_most_exact([named for named in found.places if named not in whole], names.text),
        fires=[{"name": f.name, "location": write_position(f.position)} for f in found.fires],
        fire_positions=[fire.position for fire in found.fires],
        trail=next(iter(whole), None),
    )
    is_doubted = bool(names.doubts or request.where.unread)
    is_own = request.where.here or request.is_travelling or request.asks(*ON_THE_TRAIL)
    if not (subject.places or subject.fires or sender) and is_doubted:
        return ask_back(session, request, names)
    if sender and request.inbound.is_after_sos:
        subject.places = []  # In a cry for help, "orange glow" is no town.
    is_placed = any(named.place.given_as != "name" for named in subject.places)
    is_missing = request.where.here and not (sender or subject.places)
    if sender and not is_placed and (is_own or not subject.places):
        subject.places[:0] = await _at(session, write_position(sender))
        if not subject.places:
            return unavailable(session)
    elif not subject.places and not is_doubted and not _means_elsewhere(request, names):
        await _recall(session, request, subject, is_own)
    elif request.asks("or_only") and len(subject.places) == 1:
        # "Are we in it, or only Monrovia" is first about their own place.
        last = recall.last_place(session, is_own=True)
        if isinstance(last, Place) and last.name != subject.places[0].place.name:
            subject.places.insert(0, _remembered(last))
    if subject.trail and not (subject.places or subject.fires):
        subject.places = [subject.trail]
    if not (subject.places or subject.fires):
        return ask_back(session, request, names)
    if found.names_nothing and not subject.fires and request.asks(*_ABOUT_ONE_FIRE):
        told = recall.told_fires(session, request)[: 2 if request.asks("compare") else 1]
        subject.fires = [{"name": name} for name in told]
    elif len(found.fires) == 1 and request.asks("compare"):
        others = [name for name in recall.told_fires(session) if name != found.fires[0].name]
        subject.fires += [{"name": name} for name in others[:1]]
    if is_missing and not subject.places:
        subject.notes.append(note(session, "unchecked.sender"))
    left_out = [*names.doubted, *(names.words(each.span) for each in subject.places[MOST_SITES:])]
    del subject.places[MOST_SITES:]
    if len(left_out) == len(names.doubts) == 1 and _is_a_fires_name(names, names.doubts[0]):
        subject.notes.append(note(session, "unchecked.fire"))
    else:
        subject.notes += unchecked(session, request, left_out)
    return subject


def _means_elsewhere(request: Request, names: FoundNames) -> bool:
    """ "And my cabin?" turns to another place, and does not say where that is."""
    is_turning = request.asks("same_again", "also") and request.is_bare and not request.phrases
    return is_turning and names.found.names_nothing and bool(stray_words(request, names))


def unread_words(request: Request, names: FoundNames) -> list[str]:
    """Those that are no part of a request or a name."""
    found = names.found
    spans = [each.span for each in found.places] + [each.span for each in found.fires]
    spans += [*(each.span for each in found.unsettled), *request.inbound.understood]
    words = request.where.words
    return [w.text for w in words if not any(start <= w.start < end for start, end in spans)]


def stray_words(request: Request, names: FoundNames) -> list[str]:
    """The unread words that carry a meaning."""
    small = listed("common", "determiners", "articles", "inside", "toward", "near", "and")
    return [word for word in unread_words(request, names) if word not in small]


def _most_exact(places: list[NamedPlace], text: str) -> list[NamedPlace]:
    """In "im in Colorado near Estes Park" the state only says where the town is."""

    def holds(area: Place, spot: Place) -> bool:
        west, south, east, north = area.bbox
        is_within = west <= spot.lon <= east and south <= spot.lat <= north
        is_same_state = area.state in (None, spot.state)
        return area.kind == "region" and spot.kind != "region" and is_within and is_same_state

    def only_places(area: NamedPlace, spot: NamedPlace) -> bool:
        first, last = sorted((area.span, spot.span))
        is_listed = not listed("and").isdisjoint(words_of(text[first[1] : last[0]])[:1])
        return holds(area.place, spot.place) and not is_listed

    return [n for n in places if n.between or not any(only_places(n, o) for o in places)]


async def _recall(session: Session, request: Request, subject: Subject, is_own: bool) -> None:
    """Fill in what the text leaves unsaid."""
    is_own = is_own or (
        request.asks("distance", "wind") and bool(subject.fires) and not subject.trail
    )
    if subject.trail and not subject.fires and request.asks("that_fire", "distance"):
        subject.fires = [{"name": name} for name in recall.told_fires(session, request)[:1]]
        is_own = is_own and not subject.fires
    if subject.trail and not (subject.fires or is_own) and request.asks("same_again"):
        subject.places = await _trail_by_the_last_place(session, subject.trail)
    if (subject.fires or subject.trail) and not is_own:
        return
    if recall.was_unanswered(session):
        return
    if not subject.fires and recall.was_about_a_fire(session):
        told = recall.told_fires(session, request)[: 2 if request.asks("compare") else 1]
        subject.fires, subject.is_remembered = [{"name": name} for name in told], True
        is_own = is_own or request.asks("distance")
        if not is_own:
            return
    last = recall.last_place(session, is_own=is_own)
    if isinstance(last, str):
        subject.places = await _at(session, last)
    elif last:
        subject.places = [_remembered(last)]
    if subject.trail:
        subject.places = [p for p in subject.places if _is_on(p.place, subject.trail.place)]
    subject.is_remembered = bool(subject.places)


async def _trail_by_the_last_place(session: Session, trail: NamedPlace) -> list[NamedPlace]:
    """ "What about the PCT" asks of the part that is near what was last answered."""
    last = recall.last_place(session, is_own=True)
    if not isinstance(last, Place):
        return []
    if _is_on(last, trail.place):
        return [_remembered(last)]
    return await _at(session, f"{trail.location} near {last.name}")


async def _at(session: Session, position: str) -> list[NamedPlace]:
    names = await find_names(session, position)
    return names.found.places[:1] if names else []


def _remembered(place: Place) -> NamedPlace:
    location = write_position(place) if place.kind == "layer" else place.name
    return NamedPlace(place=place, span=(0, 0), location=location)


def _is_on(place: Place, trail: Place) -> bool:
    return bool(
        place.stretch and trail.stretch and place.stretch.trail_id == trail.stretch.trail_id
    )


def unchecked(session: Session, request: Request, names: list[str]) -> list[Cite]:
    """Or "no fires" could be taken to cover them."""
    if request.where.unread:
        return [note(session, "unchecked.position")]
    if len(names) == 1 and (name := harmless(names[0], 30)):
        return [note(session, "unchecked.name", name=name)]
    return [note(session, "unchecked.names")] if names else []


def unavailable(session: Session) -> Outcome:
    return Outcome([cautions.outage(voice_of(session)), vital(session, "danger_line")])


def ask_back(session: Session, request: Request, names: FoundNames) -> Outcome:
    """Nothing is looked up, so whoever is in danger is told what to do instead."""
    question = Question(text=request.inbound.text)
    asked: Cite = "where"
    unsettled = sorted(names.found.unsettled, key=lambda each: each.status != "ambiguous")
    if request.where.unread:
        asked, question.location = vital(session, "unclear", Rank.ANSWER), "?"
    elif names.doubts:
        span = unsettled[0].span if unsettled else names.doubts[0]
        question.location = names.words(span)
        question.choices = unsettled[0].choices if unsettled else []
        forms = _wordings(session, unsettled[0]) if unsettled else []
        forms = forms or _not_found(session, names, span)
        asked = Statement("question", "question", forms, Rank.ANSWER, Need.MUST)
    return Outcome([asked, *([] if question.choices else ["danger_line"])], question=question)


def _wordings(session: Session, unsettled: Unsettled) -> list[str]:
    voice = voice_of(session)
    if unsettled.wordings:
        return [voice.pick(words) for words in unsettled.wordings]
    if unsettled.status == "unavailable":
        return voice.forms("not_found.unavailable")
    return choices(unsettled.choices, voice) if unsettled.choices else []


def _is_a_fires_name(names: FoundNames, span: Span) -> bool:
    before, after = (re.findall(r"\w+", t) for t in (names.text[: span[0]], names.text[span[1] :]))
    return Gist(" ".join([*before[-1:], "NAME", *after[:1]])).says("a_fire_by_name")


def _not_found(session: Session, names: FoundNames, span: Span) -> list[str]:
    voice, name = voice_of(session), harmless(names.words(span), 30)
    if _is_a_fires_name(names, span):
        return voice.forms("not_found.describe_fire")
    return voice.forms("not_found.name", name=name) if name else voice.forms("not_found.place")
