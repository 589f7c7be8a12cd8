"""start_watch, list_watches and stop_watch, for the sender whose job it is."""

import contextlib
import functools
from dataclasses import replace

import numpy as np

from trailtext.errors import BadInput, NotCovered, NotFound, TrailtextError
from trailtext.geography.jurisdictions import coverage
from trailtext.hazards import FIRE_KINDS, ORDER
from trailtext.hazards.threat import urgency
from trailtext.jobs import job_id_for
from trailtext.locales import words
from trailtext.queries.watches import (
    MOST_AHEAD_MILES,
    MOST_WATCHES,
    ListWatches,
    Started,
    StartWatch,
    StopWatch,
    Watching,
)
from trailtext.reading.keywords import words_of
from trailtext.reading.location import read_location
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.place import Hints
from trailtext.records.watch import Memory, Watch, Watcher
from trailtext.stores.watches import end_watch, live_watches
from trailtext_workers.analysis import current
from trailtext_workers.analysis.cut import uncovered
from trailtext_workers.analysis.hazards import describe
from trailtext_workers.analysis.ruler import ruler_for
from trailtext_workers.context import Context
from trailtext_workers.places.coverage import jurisdictions
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import rebuild, resolve
from trailtext_workers.watches.ending import end_of
from trailtext_workers.watches.moving import ahead_of
from trailtext_workers.watches.outlook import HazardScan
from trailtext_workers.watches.priority import is_assumed_known
from trailtext_workers.watches.survey import Survey
from trailtext_workers.watches.topics import FIRE, feeds_of, subscribe, topic_of

USUAL_AHEAD_MILES = 50
_AT_THE_PLACE_MILES = 3


def start(query: StartWatch, context: Context) -> Started:
    tables, reader = context.runtime.tables, _owner(context)
    located, ahead_miles = _ground(query, context)
    codes = jurisdictions(located)
    if not feeds_of(current.FIRES, context.settings, codes):
        raise NotCovered(current.FIRES.ask_instead).told_as(
            words("watch.refused.not_covered", coverage=coverage())
        )
    watch = Watch(
        id=job_id_for("watch", reader.id, "ahead" if ahead_miles else located.place.name),
        scope=reader.id,
        place=located.place,
        codes=sorted(codes),
        radius_miles=query.radius_miles,
        ahead_miles=ahead_miles,
        ends_at=end_of(query.days, query.until, located.place.timezone, now()),
    )
    live = {other.id: other for other in live_watches(tables, reader.id)}
    if len(live.keys() - {watch.id}) >= MOST_WATCHES:
        raise BadInput(f"They already have {MOST_WATCHES} watches. One must end first.").told_as(
            words("watch.refused.too_many", count=MOST_WATCHES)
        )

    subscribe(context, located, watch.radius_miles)
    outlook = HazardScan.read(context)
    told = baseline(outlook, Survey(context, outlook.board), [watch])[0]
    _save(context, watch, told, live.get(watch.id))

    frame = outlook.board.frame
    fires = frame[frame["kind"].isin(FIRE_KINDS)]
    nearest, count = describe(fires, located, radius_miles=watch.radius_miles, limit=1)
    zones = frame[frame["kind"] == ORDER.name]
    orders, _ = describe(zones, located, radius_miles=_AT_THE_PLACE_MILES, limit=3)
    return Started(
        watch=watch,
        daily_alerts=context.settings.watch_daily_alerts,
        fire_count=count,
        nearest=nearest[0] if nearest else None,
        order=min((order for order in orders if order.is_in_force), key=urgency, default=None),
        blind=not outlook.sees(FIRE, codes),
        sees_orders=outlook.sees(ORDER.name, codes) and not uncovered(current.ORDERS, codes),
    )


def baseline(outlook: HazardScan, survey: Survey, watches: list[Watch]) -> list[dict[str, float]]:
    """What is there already when each watch starts, and so is not news.

    That leaves out what a feed in trouble last showed, and whatever nobody is assumed to know of,
    such as an evacuation order.
    """
    board, baselines = outlook.board, []
    is_known = functools.cache(functools.partial(is_assumed_known, outlook))
    for watch, rows in zip(watches, survey.near(watches, [{}] * len(watches)), strict=True):
        seen = {topic for topic in outlook.parts if outlook.sees(topic, set(watch.codes))}
        told: dict[str, float] = {}
        for row, miles in (rows or {}).items():
            if topic_of(key := board.keys[row]) in seen and is_known(row):
                told[key] = min(miles, told.get(key, miles))
        baselines.append(told)
    return baselines


def listing(_: ListWatches, context: Context) -> Watching:
    return Watching(watches=live_watches(context.runtime.tables, _owner(context).id))


def stop(query: StopWatch, context: Context) -> Watching:
    tables = context.runtime.tables
    live = live_watches(tables, _owner(context).id)
    ended = _meant(context, query.location, live) if query.location and live else live
    for watch in ended:
        end_watch(tables, watch, "stopped")
    return Watching(watches=[watch for watch in live if watch not in ended], ended=ended)


def _owner(context: Context) -> Conversation:
    reader = context.runtime.tables.conversations.get(context.scope)
    if reader is None or reader.address is None:
        raise BadInput(
            "A watch texts the number that asked for it, and this caller has none. Text the "
            "service from the phone or messenger that should get the alerts."
        )
    if context.runtime.senders.standing(reader.id):
        raise BadInput("This sender has opted out or is blocked, so they can have no watch.")
    return reader


def _ground(query: StartWatch, context: Context) -> tuple[Located, float | None]:
    """What to watch, and for a watch that moves, how far ahead."""
    hints, text = context.hints, query.location
    if text and (said_miles := read_location(text).ahead_miles):
        way = f" heading {query.heading.removesuffix('bound')}" if query.heading else ""
        return resolve(context, text + way), min(said_miles, MOST_AHEAD_MILES)
    if text or (hints.position and (query.ahead_miles or hints.place is None)):
        located = resolve(context, text or "here")
    elif hints.place:
        located = rebuild(context, hints.place)
    else:
        raise NotFound("There is no place to watch yet. Ask for a town, mile or coordinates.")
    place, stretch = located.place, located.place.stretch
    if place.kind == "layer":
        raise BadInput("A layer does not last as long as a watch. Name the place itself.")
    heading = query.heading or (stretch and stretch.heading)
    # Someone at a mile and going one way will not be there for long.
    miles = query.ahead_miles or (USUAL_AHEAD_MILES if heading and stretch else None)
    if place.kind != "point" or miles is None:
        return located, None
    last = hints.place.stretch if hints.place else None
    if located.trail and stretch:
        last_heading = last.heading if last and last.trail_id == stretch.trail_id else None
        return ahead_of(located.trail, stretch.from_mile, heading or last_heading, miles), miles
    near = replace(context, hints=hints.model_copy(update={"position": place}))
    way = f" heading {heading.removesuffix('bound')}" if heading else ""
    return resolve(near, f"next {miles:g} miles{way}"), miles


def _save(context: Context, watch: Watch, told: dict[str, float], old: Watch | None) -> None:
    """The watch, and then its memory, without which no sweep looks at it."""

    def remember(watcher: Watcher) -> None:
        memory = watcher.memories.get(watch.id)
        if old and memory and old.place == watch.place:
            # News that is still owed from the old range stays owed.
            wider = {key: miles for key, miles in told.items() if miles > old.radius_miles}
            memory.told = wider | memory.told
        else:
            watcher.memories[watch.id] = Memory(told=told)
        watcher.wake()

    tables = context.runtime.tables
    if old is None:
        # An earlier watch on this place may have left its memory.
        tables.watchers.update(watch.scope, lambda watcher: _forget(watcher, watch.id))
    tables.watches.put(watch)
    while tables.watchers.update(watch.scope, remember) is None:
        tables.watchers.create(Watcher(id=watch.scope, scope=watch.scope))


def _forget(watcher: Watcher, watch_id: str) -> None:
    watcher.memories.pop(watch_id, None)
    watcher.wake()


def _meant(context: Context, text: str, live: list[Watch]) -> list[Watch]:
    """The watches that a text names, or else the nearest one whose range holds that place."""
    said = set(words_of(text))
    if named := [watch for watch in live if said and said <= set(words_of(watch.place.name))]:
        return named
    ahead = words_of(" ".join(words("watch.cues.ahead").values()))
    if said.intersection(ahead) and (moving := [w for w in live if w.ahead_miles]):
        return moving
    gaps: list[tuple[float, Watch]] = []
    with contextlib.suppress(TrailtextError):
        located = resolve(replace(context, hints=Hints(place=live[-1].place)), text)
        ruler = ruler_for(located.shape)
        shapes = np.array([rebuild(context, watch.place).shape for watch in live], dtype=object)
        pairs = zip(ruler.measure(shapes).miles.tolist(), live, strict=True)
        gaps = [(miles, watch) for miles, watch in pairs if miles <= watch.radius_miles]
    return [min(gaps, key=lambda pair: pair[0])[1]] if gaps else []
