"""What a watch says. It never suggests STOP, CANCEL or END, which carriers take for an opt-out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from trailtext.hazards import HazardKind
from trailtext.locales.clock import clock
from trailtext.queries.hazard import Hazard
from trailtext.queries.watches import Started, Watching
from trailtext.records.place import Place
from trailtext.records.watch import Watch
from trailtext.statements.composer import compose
from trailtext.statements.hazards import short_name, tell
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.telling import Telling
from trailtext.statements.voice import Voice

MOST_NAMED = 4


@dataclass(frozen=True)
class Item:
    """One piece of news."""

    hazard: Hazard
    kind: HazardKind
    place: Place
    told_miles: float | None = None
    """How far off it was last said to be."""


def started(found: Started, kind: HazardKind, voice: Voice) -> list[Statement]:
    """`kind` is that of the nearest fire."""
    watch, voice = found.watch, voice.at(found.watch.place)
    name = short_name(watch.place, voice)
    forms = voice.forms(
        "watch.started",
        place=voice.say("watch.moving", place=name) if watch.ahead_miles else name,
        radius=voice.distance(watch.radius_miles),
        until=clock(watch.ends_at, voice.timezone, voice.language),
        cap=found.daily_alerts,
    )
    said = [_watch("started", forms)]
    if found.blind:
        forms = voice.forms("watch.no_fire_data")
        said.append(Statement("gap", "gap:fires", forms, Rank.PREFACE, Need.MUST))
    if found.nearest:
        count = [voice.say("watch.fires_in_range", count=found.fire_count)]
        said.append(Statement("count", "in_range", count, Rank.PREFACE, Need.MUST))
        said.append(tell(Telling(found.nearest, kind, watch.place, voice), Rank.MORE, Need.WANTED))
    if not found.sees_orders:
        forms = voice.forms("watch.no_orders")
        said.append(Statement("caution", "unseen.order", forms, Rank.ADVICE, Need.SPARE))
    return said


def watching(found: Watching, voice: Voice, *, missed: bool = False) -> list[Statement]:
    """What was ended and what is still watched. With `missed`, ending none is worth saying."""
    said = []
    if found.ended:
        said.append(_watch("ended", _listed("watch.ended", found.ended, voice)[1:]))
    elif missed and found.watches:
        said.append(_watch("missed", [voice.say("watch.no_match")]))
    if not found.watches:
        return [*said, _watch("list", [voice.say("watch.none")])]
    listed = _listed("watch.still" if said else "watch.list", found.watches, voice)
    how = _watch("how", [voice.say("watch.how_to_end_one")], Rank.ADVICE, Need.SPARE)
    return [*said, _watch("list", listed), how]


def alert(
    items: Sequence[Item],
    total: int,
    voice: Voice,
    *,
    sample: bool,
    quiet_until: datetime | None = None,
) -> tuple[str, int]:
    """The message, and how many items it names. They are the most urgent few of `total`."""
    voice = voice.at(items[0].place)
    how = _watch("how", [voice.say("watch.how_to_end")], Rank.ADVICE, Need.SPARE)
    frame = [_stamp(voice, sample), how]
    if quiet_until:
        when = clock(quiet_until, voice.timezone, voice.language)
        frame.append(_watch("capped", voice.forms("watch.capped", time=when), Rank.NOTE))
    for count in range(len(items), 0, -1):
        places = [item.place for item in items[:count]]
        news = [
            _news(item, voice, names_place=number == 0 or places.count(item.place) < count)
            for number, item in enumerate(items[:count])
        ]
        if count > 1:
            # One hazard is told in full before a second is squeezed in.
            news = [replace(statement, squeezed=()) for statement in news]
        rest = [_watch("more", voice.forms("watch.more", count=total - count), Rank.TALLY)]
        composed = compose(frame + news + rest * (total > count), voice.limit, satellite=voice.terse)
        if composed.is_whole:
            break
    return composed.body, count


def expired(watches: Sequence[Watch], voice: Voice, *, sample: bool) -> str:
    voice = voice.at(watches[0].place)
    head = _listed("watch.expired", watches, voice)[1:]
    return _notice(head, voice.say("watch.expired_advice"), voice, sample)


def blind(
    watches: Sequence[Watch],
    kinds: Sequence[HazardKind],
    since: datetime,
    voice: Voice,
    *,
    sample: bool,
) -> str:
    voice = voice.at(watches[0].place)
    things = voice.listed([voice.pick(kind.many) for kind in kinds[:2]])
    head = _listed("watch.blind", watches, voice, things=things)[1:]
    return _notice(head, voice.say("watch.blind_since", time=voice.time(since)), voice, sample)


def _watch(
    key: str, forms: Sequence[str], rank: Rank = Rank.PREFACE, need: Need = Need.MUST
) -> Statement:
    return Statement("watch", f"watch:{key}", forms, rank, need)


def _news(item: Item, voice: Voice, *, names_place: bool) -> Statement:
    hazard, voice = item.hazard, voice.at(item.place)
    told = tell(Telling(hazard, item.kind, item.place, voice, names_place), Rank.URGENT, Need.MUST)
    forms = list(told.forms)
    if item.place.kind == "trail" and hazard.crosses_miles and hazard.miles:
        # It is on the trail beyond the stretch, and those miles do not say how near it is.
        gap = voice.say("watch.beyond", distance=voice.distance(hazard.miles))
        forms = [f"{form} {gap}" for form in forms]
    if item.told_miles and hazard.is_fire:
        was = voice.say("watch.closer", distance=voice.distance(item.told_miles))
        forms = [*(f"{form} {was}" for form in forms), forms[-1]]
    return replace(told, forms=forms)


def _notice(head: Sequence[str], rest: str, voice: Voice, sample: bool) -> str:
    said = [_stamp(voice, sample), _watch("head", head), _watch("rest", [rest])]
    return compose(said, voice.limit, satellite=voice.terse).body


def _listed(key: str, watches: Sequence[Watch], voice: Voice, **values: str) -> list[str]:
    """With each one's end, by name, and as a count."""
    names = [short_name(watch.place, voice) for watch in watches]
    dated = [
        f"{name} {voice.say('hazard.until', time=voice.at(watch.place).time(watch.ends_at))}"
        for name, watch in zip(names, watches, strict=True)
    ]
    count = voice.say("watch.places", count=len(names))
    lists = ("; ".join(dated), "; ".join(names), count)
    return [voice.say(key, places=each, **values) for each in lists]


def _stamp(voice: Voice, sample: bool) -> Statement:
    """With its date, since a messenger may be switched on days later."""
    when = clock(voice.now, voice.timezone, voice.language)
    words = voice.say("watch.sample_stamp", time=when) if sample else f"{when}."
    return Statement("caution", "stamp", [words], Rank.SAMPLE, Need.MUST)
