"""Saying that nothing was found. This is comfort, so it needs a check that succeeded."""

from collections.abc import Iterator
from dataclasses import replace

from trailtext.hazards import ALERT, CLOSURE, HEAT, ORDER, SMOKE, WILDFIRE, HazardKind
from trailtext.hazards.message import MESSAGE
from trailtext.locales import has
from trailtext.queries.hazard import ENDED_LEVELS
from trailtext.queries.proximity import AHEAD_MILES, CORRIDOR_MILES, Proximity
from trailtext.records.layer import Layer
from trailtext.records.place import FIRE_REF, Stretch
from trailtext.statements.hazards import short_name, tell
from trailtext.statements.statement import Need, Rank, Statement
from trailtext_api.replies import messages
from trailtext_api.replies.facts import Facts, Site

CLOSE_FIRES = "none:close"
FAR_FIRES = ("nearest", "biggest")
"""The references that a fire beyond the range of a search can answer."""
_NEXT_DOOR_MILES = 3
_TOLD_MILES = 10
"""An order this near is told too, and a bare "no order" would seem to contradict it."""


def absences(site: Site, facts: Facts, *, names_place: bool) -> list[Statement]:
    """With `names_place`, the first that must be told names the place."""
    said: list[Statement] = []

    def is_unnamed() -> bool:
        is_named = any(statement.need == Need.MUST for statement in said)
        return len(facts.sites) > 1 or (names_place and not is_named)

    for kind in facts.kinds.values():
        if kind.source not in (WILDFIRE.source, SMOKE.source) and facts.asks_about(kind):
            said += _none_of(kind, site, facts, is_unnamed())
    if site.proximity and site.proximity.fire_count == 0 and not site.fires:
        said += _no_fires(site, site.proximity, facts, is_unnamed())
    elif not site.fires and not site.counts_fires and _is_believed(WILDFIRE, site, facts):
        said += _no_fires_close(site, facts)
    elif site.proximity and site.proximity.fire_count == len(site.fires):
        said += _no_fires_ahead(site, site.proximity, facts)
    return said


def _no_fires_close(site: Site, facts: Facts) -> Iterator[Statement]:
    """What the place check found, where the question was about something else."""
    voice, check = facts.voice.at(site.place), site.checks.get(WILDFIRE.name)
    if check and check.checked_at and check.within_miles and len(facts.sites) == 1:
        area = voice.say("none.within", distance=voice.distance(check.within_miles))
        forms = [voice.say("none.fires", area=area, time=voice.time(check.checked_at))]
        yield Statement("none", CLOSE_FIRES, forms, Rank.MORE, Need.EXTRA, site.place)


def _no_fires_ahead(site: Site, found: Proximity, facts: Facts) -> Iterator[Statement]:
    """For a walker who has passed every fire that was found."""
    is_doubted = facts.is_stale(found) or found.missing or site.of_kind(HEAT)
    is_passed = all((fire.miles_ahead or 0) < 0 for fire in site.fires)
    if is_passed and not is_doubted and (miles := _corridor_searched(site, facts)):
        far, wide = facts.voice.distance(miles), facts.voice.distance(CORRIDOR_MILES)
        forms = facts.voice.forms("none.ahead", distance=far, width=wide)
        yield Statement("none", f"none:ahead:{site.place.name}", forms, Rank.NEARBY)


def _no_fires(site: Site, found: Proximity, facts: Facts, names_place: bool) -> Iterator[Statement]:
    place, voice = site.place, facts.voice.at(site.place)
    within = voice.distance(found.within_miles or found.range_miles or 0)
    is_doubted = facts.is_stale(found) or found.checked_at is None
    key = (
        "none.fires_then"
        if is_doubted
        else "none.fires_yet"
        if site.of_kind(HEAT)
        else "none.fires"
    )
    values = {"time": found.checked_at and voice.time(found.checked_at)}

    def area(name: str) -> str:
        key = "none.within_of" if names_place else "none.within"
        return voice.say(key, distance=within, place=name) + _searched_ahead(site, facts)

    names = [voice.place(place, landmark=True), voice.place(place)]
    forms = [voice.say(key, area=area(name), **values) for name in names]
    squeezed = [voice.say(f"{key}.squeezed", area=area(short_name(place, voice)), **values)]
    rank = Rank.ANSWER if site is facts.sites[0] else Rank.MORE
    yield Statement(
        "none",
        f"none:{WILDFIRE.name}:{place.name}",
        forms,
        rank,
        Need.MUST,
        place,
        observed_at=found.checked_at,
        squeezed=squeezed,
    )
    if beyond := found.nearest_beyond:
        telling = facts.telling(beyond, place, names_place=len(facts.sites) > 1)
        nearest = tell(telling, Rank.NEARBY, Need.EXTRA, ranked="nearest")
        yield replace(nearest, answers=frozenset(FAR_FIRES))
    if not is_doubted:
        yield Statement("caution", "lag", [voice.say("none.lag")], Rank.NOTE, Need.SPARE)
    yield Statement("caution", "eyes", [voice.say("none.eyes")], Rank.ADVICE, Need.SPARE)


def _searched_ahead(site: Site, facts: Facts) -> str:
    """An empty layer speaks for all the ground that it was fetched for. Otherwise only the
    corridor along the trail was measured.
    """
    stretch, voice = site.place.stretch, facts.voice
    for layer, fetched in _fetched_ahead(site, facts):
        if layer.feature_count == 0 and stretch:
            far = voice.distance(fetched.to_mile - fetched.from_mile)
            return f" {voice.say(f'none.{stretch.heading}', distance=far)}"
    if miles := _corridor_searched(site, facts):
        far, wide = voice.distance(miles), voice.distance(CORRIDOR_MILES)
        return f" {voice.say('none.corridor', distance=far, width=wide)}"
    return ""


def _fetched_ahead(site: Site, facts: Facts) -> Iterator[tuple[Layer, Stretch]]:
    """The layers of fires along a stretch of trail, for someone who is walking it."""
    if site.place.kind == "point" and site.place.stretch and site.place.stretch.heading:
        for layer in facts.layers_of(WILDFIRE):
            fetched = layer.place and layer.place.stretch
            if fetched and fetched.to_mile - fetched.from_mile >= 1:
                yield layer, fetched


def _corridor_searched(site: Site, facts: Facts) -> float:
    """The miles of trail ahead along which every fire was measured."""
    walker = site.place.stretch
    for layer, fetched in _fetched_ahead(site, facts):
        start = fetched.from_mile if walker and walker.heading == "northbound" else fetched.to_mile
        is_wide = layer.status == "queued" and (layer.radius_miles or 0) >= CORRIDOR_MILES
        if walker and walker.from_mile == start and is_wide:
            return min(fetched.to_mile - fetched.from_mile, AHEAD_MILES)
    return 0


def _none_of(kind: HazardKind, site: Site, facts: Facts, names_place: bool) -> Iterator[Statement]:
    found, voice, place = site.of_kind(kind), facts.voice.at(site.place), site.place
    if kind is ORDER:
        reach_miles = _NEXT_DOOR_MILES if place.kind == "point" else 0
        found = [o for o in found if o.level not in ENDED_LEVELS]
        found = [o for o in found if not o.miles or (o.miles <= reach_miles and o.level != "other")]
    elif kind is CLOSURE and place.stretch:
        found = [closure for closure in found if not closure.miles or closure.crosses_miles]
    if not _is_believed(kind, site, facts):
        return
    if found:
        is_a_town = place.given_as == "name" and not (place.address or place.stretch)
        if kind is ORDER and is_a_town and all(order.miles for order in found):
            forms = voice.forms("caution.next_door", place=voice.place(place))
            key, answers = f"next_door:{place.name}", frozenset({kind.name})
            yield Statement("caution", key, forms, Rank.NEARBY, answers=answers)
        return
    if kind is CLOSURE and "roads" in facts.cited and not place.stretch:
        return  # It would be taken to mean that the road is open.
    if kind is ORDER and site.of_kind(ORDER) and (place.ref or "").startswith(FIRE_REF):
        return  # Orders lie around a fire, and seldom on it.
    if kind is ORDER and messages.covering(site, facts):
        return  # A county's message often comes before its zones are listed.
    is_zoned = site.of_kind(ORDER) or _is_believed(ORDER, site, facts)
    is_covered = any(not order.miles for order in site.of_kind(ORDER))
    if kind is MESSAGE and (is_covered or (is_zoned and facts.asks_about(ORDER))):
        return  # Beside what the zones say, it would read as a contradiction.
    key = f"none.{kind.name}" if has(f"none.{kind.name}.short") else "none.other"
    need = Need.SPARE if kind in (ALERT, HEAT) else Need.MUST
    if kind is ALERT and all(call.name == kind.tool or call.by == "code" for call in facts.calls):
        need = Need.MUST
    forms = voice.forms(key, things=voice.pick(kind.many))
    if kind is ORDER and any(o.is_in_force and o.miles <= _TOLD_MILES for o in site.of_kind(kind)):
        forms = voice.forms("none.order_itself", place=voice.place(place))
    elif names_place and (need == Need.MUST or len(facts.sites) > 1):
        forms = [voice.say("place.before", place=voice.place(place), words=each) for each in forms]
    rank = Rank.PREFACE if need == Need.MUST else Rank.MORE
    if kind is CLOSURE and site.fires:
        rank = Rank.NEARBY
    key, answers = f"none:{kind.name}:{place.name}", frozenset({kind.name})
    yield Statement("none", key, forms, rank, need, place, answers=answers)


def _is_believed(kind: HazardKind, site: Site, facts: Facts) -> bool:
    """Whether its feeds were read for this place, and all are fresh."""
    if check := site.checks.get(kind.name):
        is_whole = all(gap.reason == "not_covered" for gap in check.missing)
        return check.outcome in ("found", "none") and is_whole and not check.stale
    layers = [la for la in facts.layers_of(kind) if la.place and la.place.name == site.place.name]
    return bool(layers) and all(
        la.status == "queued" and la.feature_count == 0 and not (la.stale or la.missing)
        for la in layers
    )
