"""What lies around one place: which hazards must be told, and which only if there is room."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from trailtext.hazards import ALERT, BUILT_IN, CLOSURE, HEAT, MESSAGE, ORDER, WILDFIRE
from trailtext.queries.hazard import ENDED_LEVELS, LEVELS, Hazard
from trailtext.records.place import Place
from trailtext.statements.hazards import only_crosses, short_name, tell
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.telling import CLOSE_MILES
from trailtext_api.replies import absences, messages
from trailtext_api.replies.facts import Facts, Site

NEAR_MILES = 10
_TOWN_MILES = 3
"""A town is looked up as a point, and its people live this far around it."""
_APART_MILES = 2
"""Heat this much nearer than any fire may be another fire, whichever was seen last."""
_LARGE_ACRES = 1000
_MOST_FIRES = 4
_FAR_MILES = 15
_FAR_AHEAD_MILES = 60
"""Trail miles. A closure this far off gives way to whatever else was asked."""
_WIDE_DEGREES = 3
"""An order somewhere in an area this wide is unlikely to be the sender's own."""
_INSTRUCTIONS = (ORDER.name, MESSAGE.name)

Choice: TypeAlias = tuple[Hazard, Rank, Need]


def situation(site: Site, facts: Facts) -> list[Statement]:
    """A statement for every hazard. The first that must be told names the place, and where
    several places are answered, all do.
    """
    if site not in facts.own_sites:
        return list(_beside_a_fire(site, facts))
    chosen = [
        *_orders(site, facts),
        *messages.chosen(site, facts, is_wide=is_wide(site.place)),
        *_heat(site, facts),
        *_closures(site, facts),
        *_fires(site, facts),
        *_alerts(site),
        *_added_kinds(site, facts),
    ]
    told = {(hazard.kind, hazard.id) for hazard, _, _ in chosen}
    chosen += [(h, Rank.MORE, Need.EXTRA) for h in site.hazards if (h.kind, h.id) not in told]
    is_alone = len(facts.sites) == 1
    must = sorted((each for each in chosen if each[2] == Need.MUST), key=lambda each: each[1])
    leader = next((hazard for hazard, _, _ in must[:1] if not _is_ranked(hazard, facts)), None)
    nothing = absences.absences(site, facts, names_place=True)
    opening = min((each.rank for each in nothing if each.need == Need.MUST), default=None)
    if leader and opening is not None and must[0][1] <= opening:
        nothing = absences.absences(site, facts, names_place=not is_alone)
    elif opening is not None:
        leader = None
    # "Is it behind me?" is about the fire that they have passed, which seldom leads.
    behind = next((fire for fire in facts.fires_at(site) if (fire.miles_ahead or 0) < 0), None)
    statements: list[Statement] = []
    for hazard, rank, need in chosen:
        if site is not facts.sites[0]:
            rank = max(rank, Rank.MORE) if hazard.kind not in _INSTRUCTIONS else rank
        names_place = not is_alone or hazard is leader
        telling = facts.telling(hazard, site.place, names_place=names_place)
        is_first = not any(hazard.kind in each.answers for each in statements)
        is_asked = hazard.kind in facts.cited and (is_first or rank == Rank.CLOSURE)
        statement = tell(telling, rank, need)
        if hazard.kind == MESSAGE.name:
            statement = messages.in_full(statement, facts)
        answers = {hazard.kind} if is_asked and need != Need.EXTRA else set()
        answers |= {"side"} if hazard is behind else set()
        statements.append(replace(statement, answers=statement.answers | answers))
    nearest = min(
        (f for f in site.fires if f.is_active_wildfire(facts.now)),
        key=lambda f: f.miles,
        default=None,
    )
    statements = [
        replace(each, answers=each.answers | {"nearest"})
        if nearest and each.hazard is nearest
        else each
        for each in statements
    ]
    is_unnamed = is_alone and leader is None and opening is None
    if "biggest" in facts.cited:
        statements = _ranked(statements, site, facts, names_place=is_unnamed)
        is_unnamed &= not (site.proximity and site.proximity.biggest)
    if is_unnamed:
        statements.append(_heading(site, facts))
    return [
        *statements,
        *nothing,
        *_inside(site, facts),
        *_count(site, facts),
        *messages.untold(site, facts),
    ]


def _beside_a_fire(site: Site, facts: Facts) -> Iterator[Statement]:
    """Nobody is said to be in the fire's nearest town, so only what was asked is told of it."""
    for kind in facts.kinds.values():
        if kind.source not in (WILDFIRE.source, ORDER.source) and facts.asks_about(kind):
            for hazard in sorted(site.of_kind(kind), key=lambda hazard: hazard.miles)[:1]:
                telling = facts.telling(hazard, site.place, names_place=True)
                yield replace(
                    tell(telling, Rank.NEARBY, Need.WANTED), answers=frozenset({kind.name})
                )
    yield from absences.absences(site, facts, names_place=True)


def leading_heat(site: Site) -> Hazard | None:
    """The nearest heat that no fire's mapped edge accounts for."""
    edge = min(site.of_kind(WILDFIRE), key=lambda fire: fire.miles, default=None)
    for heat in sorted(site.of_kind(HEAT), key=lambda heat: heat.miles):
        if edge is None or heat.miles < edge.miles - _APART_MILES:
            return heat
        is_older = heat.observed_at and edge.observed_at and heat.observed_at <= edge.observed_at
        if heat.miles < edge.miles and not is_older:
            return heat
    return None


def is_wide(place: Place) -> bool:
    west, south, east, north = place.bbox
    return place.kind != "point" and max(east - west, north - south) > _WIDE_DEGREES


def is_in_the_way(hazard: Hazard) -> bool:
    is_behind = (hazard.miles_ahead or 0) < 0
    return hazard.miles == 0 or bool(hazard.crosses_miles and not is_behind)


def _heading(site: Site, facts: Facts) -> Statement:
    voice, place = facts.voice, site.place
    names = [voice.place(place, landmark=True), voice.place(place), short_name(place, voice)]
    *forms, squeezed = [voice.say("place.heading", place=name) for name in names]
    return Statement(
        "place", f"place:{place.name}", forms, Rank.PLACE, Need.MUST, place, squeezed=[squeezed]
    )


def _orders(site: Site, facts: Facts) -> Iterator[Choice]:
    def urgency(notice: Hazard) -> tuple[bool, int, float]:
        return notice.unlisted_at is not None, LEVELS.index(notice.level or "other"), notice.miles

    notices = sorted(site.of_kind(ORDER), key=urgency)
    current = [notice for notice in notices if notice.level not in ENDED_LEVELS]
    covering = [notice for notice in current if not notice.miles]
    if is_wide(site.place):
        is_news = "biggest" not in facts.cited and any(o.level != "other" for o in covering)
        need = Need.MUST if facts.asks_about(ORDER) else Need.WANTED if is_news else Need.EXTRA
        yield from ((notice, Rank.NEARBY, need) for notice in covering[:1])
        return
    reach_miles = _TOWN_MILES if site.place.kind == "point" else 0
    urgent = [notice for notice in current if notice.level != "other"]
    close = [notice for notice in urgent if notice.miles <= reach_miles]
    # A warning that covers the place must not hide an order across the street.
    leading = [*covering[:1], *(each for each in close[:1] if each not in covering[:1])]
    yield from ((notice, Rank.ORDER, Need.MUST) for notice in leading)
    near = [notice for notice in urgent if notice.miles <= NEAR_MILES]
    for notice in [] if leading else (near or urgent or current)[:1]:
        if facts.asks_about(ORDER):
            # "No order listed" must never go without one that is this near.
            yield notice, Rank.PREFACE if near else Rank.NEARBY, Need.MUST if near else Need.WANTED
        elif notice.miles <= (NEAR_MILES if facts.described else _FAR_MILES):
            yield notice, Rank.NEARBY, Need.WANTED if near else Need.SPARE
    if facts.asks_about(ORDER) and not leading:
        ended = [each for each in notices if each.level in ENDED_LEVELS and not each.miles]
        yield from ((notice, Rank.ANSWER, Need.WANTED) for notice in ended[:1])


def _heat(site: Site, facts: Facts) -> Iterator[Choice]:
    heat, is_asked = leading_heat(site), facts.asks_about(HEAT)
    if heat and (site.counts_fires or is_asked or heat.miles <= NEAR_MILES):
        is_pressing = (heat.miles <= NEAR_MILES and not is_wide(site.place)) or not site.fires
        yield heat, Rank.HEAT, Need.MUST if is_pressing else Need.WANTED
    elif is_asked and (seen := site.of_kind(HEAT)):
        yield min(seen, key=lambda each: each.miles), Rank.NEARBY, Need.WANTED


def _closures(site: Site, facts: Facts) -> Iterator[Choice]:
    place, is_asked = site.place, facts.asks_about(CLOSURE)

    def blocks(closure: Hazard) -> bool:
        is_off_the_stretch = place.kind == "trail" and closure.miles and not closure.miles_ahead
        return is_in_the_way(closure) and not is_off_the_stretch

    closures = sorted(
        site.of_kind(CLOSURE), key=lambda c: (not blocks(c), only_crosses(c), c.miles)
    )
    for number, closure in enumerate(closures[:3]):
        reach_miles = NEAR_MILES if closure.closes else _TOWN_MILES
        if blocks(closure) and not only_crosses(closure):
            is_pressing = place.kind != "region" and (closure.miles_ahead or 0) < _FAR_AHEAD_MILES
            is_must = number == 0 and (is_pressing or is_asked)
            yield closure, Rank.CLOSURE, Need.MUST if is_must else Need.WANTED
        elif blocks(closure) or (number == 0 and (is_asked or is_in_the_way(closure))):
            yield closure, Rank.NEARBY, Need.WANTED
        elif number == 0 and (place.stretch or closure.miles <= reach_miles):
            yield closure, Rank.MORE, Need.SPARE


def _fires(site: Site, facts: Facts) -> Iterator[Choice]:
    fires = facts.fires_at(site)
    if not site.counts_fires:
        fires = [fire for fire in fires if fire.is_active_wildfire(facts.now) or not fire.miles][:1]
    nearest = min(fires, key=lambda fire: fire.miles, default=None)
    others = (facts.fires_at(other)[:1] for other in facts.own_sites if other is not site)
    told_elsewhere = {
        fire.id for leading in others for fire in leading if fire.id != (nearest and nearest.id)
    }
    for number, fire in enumerate(fires):
        is_inside = fire is nearest and fire.miles == 0 and site.place.kind == "point"
        is_active = fire.is_active_wildfire(facts.now)
        is_large = number < 3 and (fire.acres or 0) >= _LARGE_ACRES
        if (number == 0 and fire.miles <= CLOSE_MILES) or is_inside:
            yield fire, Rank.URGENT, Need.MUST
        elif fire.id in facts.described:
            yield fire, Rank.CLOSURE, Need.MUST  # It was asked about, so only urgent news precedes.
        elif number == 0:
            yield fire, Rank.ANSWER, Need.MUST
        elif fire is nearest and is_active and "nearest" in facts.cited:
            yield fire, Rank.CLOSURE, Need.MUST
        elif fire.id in told_elsewhere or (facts.described and fire.miles > _FAR_MILES):
            continue
        elif is_active and (is_large or (fire is nearest and fire.miles <= NEAR_MILES)):
            yield fire, Rank.MORE, Need.WANTED
        elif number < _MOST_FIRES:
            yield fire, Rank.MORE, Need.SPARE


def _alerts(site: Site) -> Iterator[Choice]:
    # The weather service lists what it relays among its own alerts.
    quoted = {message.id for message in site.of_kind(MESSAGE)}
    own = [alert for alert in site.of_kind(ALERT) if alert.id not in quoted]
    alerts = sorted(own, key=lambda a: (a.miles, "Red Flag" not in a.name))
    distinct = list({alert.name: alert for alert in reversed(alerts)}.values())[::-1]
    for number, alert in enumerate(distinct[:2]):
        if alert.miles == 0:
            yield alert, Rank.NEARBY, Need.SPARE if number else Need.WANTED
        elif number == 0:
            yield alert, Rank.MORE, Need.SPARE


def _added_kinds(site: Site, facts: Facts) -> Iterator[Choice]:
    built_in = {kind.name for kind in BUILT_IN}
    for name in dict.fromkeys(h.kind for h in site.hazards if h.kind not in built_in):
        kind = facts.kinds[name]
        hazards = sorted(
            site.of_kind(kind), key=lambda h: (not is_in_the_way(h), h.miles, -(h.severity or 0))
        )
        first = hazards[0]
        is_close = first.miles <= CLOSE_MILES or is_in_the_way(first)
        if (is_close and not is_wide(site.place)) or facts.asks_about(kind):
            yield first, Rank.HEAT if kind.rank < WILDFIRE.rank else Rank.CLOSURE, Need.MUST
        else:
            yield first, Rank.NEARBY, Need.WANTED
        yield from ((hazard, Rank.MORE, Need.SPARE) for hazard in hazards[1:3])


def _is_ranked(hazard: Hazard, facts: Facts) -> bool:
    return hazard.is_fire and "biggest" in facts.cited


def _ranked(
    statements: list[Statement], site: Site, facts: Facts, *, names_place: bool
) -> list[Statement]:
    """The fires by size. What threatens a point must still be told."""
    biggest = site.proximity.biggest if site.proximity else []
    is_point = site.place.kind == "point"
    inside = [fire for fire in biggest if site.place.kind == "region" and not fire.miles]
    biggest = (inside or biggest)[:3]
    ranking = []
    for number, fire in enumerate(biggest):
        is_named = len(facts.sites) > 1 or (names_place and number == 0)
        telling = facts.telling(fire, site.place, names_place=is_named)
        need = Need.WANTED if number else Need.MUST
        told = tell(telling, Rank.ANSWER, need, ranked="next" if number else "biggest")
        ranking.append(replace(told, answers=frozenset({"biggest"})))
    kept = []
    for statement in statements:
        is_fire = statement.hazard is not None and statement.hazard.is_fire
        is_pressing = is_point and statement.need == Need.MUST
        if twin := next((each for each in ranking if each.key == statement.key), None):
            ranking[ranking.index(twin)] = replace(twin, need=Need.MUST) if is_pressing else twin
        elif is_fire and ranking and not is_pressing:
            kept.append(replace(statement, need=Need.EXTRA))
        else:
            kept.append(statement)
    return [*kept, *ranking]


def _inside(site: Site, facts: Facts) -> Iterator[Statement]:
    if site.place.kind != "point":
        return
    voice, squeezed = facts.voice, [facts.voice.say("phrase.danger_line.squeezed")]
    if any(fire.miles == 0 and not fire.unmapped for fire in site.of_kind(WILDFIRE)):
        forms, need = voice.forms("inside.fire"), Need.MUST
    elif "going_home" in facts.cited:
        return
    elif any(o.miles == 0 and o.level == "order" and o.is_in_force for o in site.of_kind(ORDER)):
        forms, need = voice.forms("inside.order"), Need.WANTED
    else:
        return
    yield Statement("caution", "911", forms, Rank.NOTE, need, squeezed=squeezed)


def _count(site: Site, facts: Facts) -> Iterator[Statement]:
    """The fires that no sentence names, or all of them if that was asked."""
    found, voice = site.proximity, facts.voice
    if found is None or not (total := found.fire_count) or total < 2:
        return
    if len(facts.sites) > 1:
        around = voice.say("count.near", place=voice.place(site.place))
    elif site.place.kind == "region":
        around = voice.say("count.in_or_near")
    elif any(fire.miles_ahead is not None for fire in site.fires):
        around = voice.say("count.walking")
    else:
        around = voice.say("count.within", distance=voice.distance(found.range_miles or 0))

    key, is_first = f"count:{site.place.name}", site is facts.sites[0]
    if "count" in facts.cited:
        forms, answers = voice.forms("count.all", count=total, around=around), frozenset({"count"})
        yield Statement("count", key, forms, Rank.TALLY, Need.MUST, site.place, answers=answers)
        return

    def wordings(count: int) -> list[str]:
        """The short one names no place, so it can serve only one."""
        return voice.forms("count.rest", count=count, around=around)[: 2 if is_first else 1]

    def recount(sent: Sequence[Statement]) -> list[str]:
        own = [s.hazard for s in sent if s.kind == "hazard" and s.place == site.place]
        rest = total - sum(hazard.is_fire for hazard in own if hazard)
        return wordings(rest) if rest > 0 else []

    need = Need.MUST if is_first else Need.SPARE
    forms = wordings(total - 1)
    yield Statement("count", key, forms, Rank.TALLY, need, site.place, recount=recount)
