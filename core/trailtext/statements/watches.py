"""What a watch says. It never suggests STOP, CANCEL or END, which carriers take for an opt-out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from trailtext.geography.jurisdictions import who_to_ask
from trailtext.hazards import ORDER, HazardKind
from trailtext.hazards.registry import Kinds
from trailtext.locales.clock import clock
from trailtext.queries.hazard import Hazard
from trailtext.queries.watches import Started, Watching
from trailtext.records.place import Place
from trailtext.records.watch import Watch
from trailtext.statements.composer import Composed, compose
from trailtext.statements.hazards import short_name, tell
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.telling import Telling
from trailtext.statements.voice import Voice
from trailtext.style import Words

MOST_NAMED = 4
_LONGEST_NAME = 36


@dataclass(frozen=True)
class Item:
    """One piece of news."""

    hazard: Hazard
    kind: HazardKind
    place: Place
    told_miles: float | None = None
    """How far off it was last said to be."""


def started(found: Started, voice: Voice) -> list[Statement]:
    watch = found.watch
    voice = voice.at(watch.place)
    name = _name(watch.place, voice)
    terms = {
        "place": voice.say("watch.moving", place=name) if watch.ahead_miles else name,
        "distance": voice.distance(watch.radius_miles),
        "until": clock(watch.ends_at, voice.timezone, voice.language),
        "count": found.daily_alerts,
    }
    forms = voice.forms("watch.started", **terms)
    said = [_says(f"started:{watch.id}", forms, Rank.PREFACE, place=watch.place)]
    if found.order:
        order = Telling(found.order, ORDER, watch.place, voice, names_place=True)
        said.append(tell(order, Rank.ORDER, Need.MUST))
    if found.blind:
        said.append(_says("no_fire_data", voice.forms("watch.no_fire_data"), Rank.PREFACE))
    if nearest := found.nearest:
        count = [voice.say("watch.fires_now", count=found.fire_count)]
        telling = Telling(nearest, Kinds.built_in()[nearest.kind], watch.place, voice)
        said.append(_says(f"fires_now:{watch.id}", count, Rank.PREFACE, Need.WANTED))
        said.append(tell(telling, Rank.ANSWER, Need.WANTED))
    if not found.sees_orders:
        forms = voice.forms("watch.no_orders", who=voice.pick(who_to_ask(watch.place.state)))
        said.append(_says("no_orders", forms, Rank.NOTE, Need.WANTED))
    return said


def watching(found: Watching, voice: Voice, *, missed: bool = False) -> list[Statement]:
    """What was ended and what is still watched. With `missed`, ending none is worth saying."""
    said = []
    if found.ended:
        said.append(ended(found.ended, voice))
    elif missed and found.watches:
        said.append(_says("no_match", [voice.say("watch.no_match")], Rank.PREFACE))
    if not found.watches:
        return [*said, _says("none", [voice.say("watch.none")], Rank.PREFACE)]
    key = "watch.still_watching" if said else "watch.watching"
    dated = "; ".join(
        voice.say(
            "watch.until",
            place=_name(watch.place, voice),
            time=voice.at(watch.place).time(watch.ends_at),
        )
        for watch in found.watches
    )
    forms = [voice.say(key, places=dated), *_listed(key, found.watches, voice)]
    how = _says("how_to_end", [voice.say("watch.how_to_end_one")], Rank.ADVICE, Need.SPARE)
    return [*said, _says("watching", forms, Rank.PREFACE), how]


def ended(watches: Sequence[Watch], voice: Voice) -> Statement:
    return _says("ended", _listed("watch.ended", watches, voice), Rank.PREFACE)


def refusal(
    reason: Literal["not_yours", "failed", "retry"], voice: Voice, given: Sequence[Words] = ()
) -> Statement:
    """`given` are the wordings that a worker refused with, if it had any."""
    forms = [voice.pick(words) for words in given] or [voice.say(f"watch.refused.{reason}")]
    return _says("refused", forms, Rank.PREFACE)


def alert(
    items: Sequence[Item],
    total: int,
    voice: Voice,
    *,
    sample: bool,
    quiet_until: datetime | None = None,
) -> Composed:
    """It names as many of `items`, the most urgent few of `total`, as fit in whole sentences."""
    voice = voice.at(items[0].place)
    closing = [_says("how_to_end", [voice.say("watch.how_to_end")], Rank.ADVICE, Need.SPARE)]
    if quiet_until:
        until = clock(quiet_until, voice.timezone, voice.language)
        closing.append(_says("cap", voice.forms("watch.cap", time=until), Rank.NOTE))

    def naming(count: int, *, may_squeeze: bool = False) -> Composed:
        said = [s if may_squeeze else replace(s, squeezed=()) for s in _news(items[:count], voice)]
        if more := total - count:
            said.append(_says("more", voice.forms("watch.more", count=more), Rank.TALLY))
        return unasked([*said, *closing], items[0].place, voice, sample=sample)

    tries = (naming(count) for count in range(len(items), 0, -1))
    return next((each for each in tries if each.is_whole), None) or naming(1, may_squeeze=True)


def expired(watches: Sequence[Watch], voice: Voice) -> list[Statement]:
    return [
        _says("expired", _listed("watch.expired", watches, voice), Rank.PREFACE),
        _says("renew", voice.forms("watch.renew"), Rank.NOTE),
    ]


def blind(
    watches: Sequence[Watch], titles: Sequence[Words], since: datetime, voice: Voice
) -> list[Statement]:
    """`titles` name what cannot be checked, the most important first."""
    voice = voice.at(watches[0].place)
    names = [voice.pick(title) for title in titles]
    whats = [voice.listed(names), *[voice.say("watch.and_more", what=names[0])] * bool(names[1:])]
    forms = [form for what in whats for form in _listed("watch.blind", watches, voice, what=what)]
    silence = voice.forms("watch.no_data_since", time=voice.time(since))
    return [
        Statement("gap", "watch:blind", _shortening(forms), Rank.OUTAGE, Need.MUST),
        Statement("gap", "watch:silence", silence, Rank.NOTE, Need.MUST),
    ]


def was_off(
    watches: Sequence[Watch], start: datetime, end: datetime, voice: Voice
) -> list[Statement]:
    voice = voice.at(watches[0].place)
    forms = voice.forms("watch.was_off", start=voice.time(start), end=voice.time(end))
    return [
        Statement("gap", "watch:was_off", forms, Rank.OUTAGE, Need.MUST),
        _says("resumed", _listed("watch.resumed", watches, voice), Rank.NOTE, Need.WANTED),
    ]


def unasked(said: Sequence[Statement], place: Place, voice: Voice, *, sample: bool) -> Composed:
    """A message that answers no text. It is dated, as a messenger may be switched on days later."""
    when = clock(voice.now, place.timezone, voice.language)
    stamp = voice.say("watch.stamp_sample" if sample else "watch.stamp", time=when)
    return compose(
        [_says("stamp", [stamp], Rank.SAMPLE), *said], voice.limit, satellite=voice.terse
    )


def _news(items: Sequence[Item], voice: Voice) -> list[Statement]:
    """One place is named once, as a heading. With several, each sentence names its own."""
    first = items[0]
    is_one_place = all(item.place == first.place for item in items)
    said = [_item(item, voice.at(item.place), names_place=not is_one_place) for item in items]
    is_named = first.kind is ORDER and not first.hazard.miles
    if not is_one_place or is_named:
        return said
    names = (voice.place(first.place, landmark=True), _name(first.place, voice))
    forms = [voice.say("place.heading", place=name) for name in names]
    return [Statement("place", "watch:place", forms, Rank.PLACE, Need.MUST, first.place), *said]


def _item(item: Item, voice: Voice, *, names_place: bool) -> Statement:
    hazard = item.hazard
    told = tell(Telling(hazard, item.kind, item.place, voice, names_place), Rank.URGENT, Need.MUST)
    forms = list(told.forms)
    if item.place.kind == "trail" and hazard.crosses_miles and hazard.miles:
        # It is on the trail beyond the stretch, and those miles do not say how near it is.
        gap = voice.say("watch.from_stretch", distance=voice.distance(hazard.miles))
        forms = [f"{form} {gap}" for form in forms]
    if item.told_miles and hazard.is_fire:
        was = voice.say("watch.closer", distance=voice.distance(item.told_miles))
        forms = [*(f"{form} {was}" for form in forms), forms[-1]]
    return replace(told, forms=forms)


def _says(
    name: str, forms: Sequence[str], rank: Rank, need: Need = Need.MUST, place: Place | None = None
) -> Statement:
    return Statement("watch", f"watch:{name}", forms, rank, need, place)


def _listed(key: str, watches: Sequence[Watch], voice: Voice, **values: object) -> list[str]:
    """A message with its places by name, and then as a count."""
    names = [_name(watch.place, voice) for watch in watches]
    count = [voice.say("watch.places", count=len(names))] if names[1:] else []
    return [voice.say(key, places=places, **values) for places in ("; ".join(names), *count)]


def _shortening(forms: Sequence[str]) -> list[str]:
    return sorted(forms, key=len, reverse=True)


def _name(place: Place, voice: Voice) -> str:
    name = voice.place(place)
    return name if len(name) <= _LONGEST_NAME else short_name(place, voice)
