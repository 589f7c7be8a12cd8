"""How far an answer can be trusted: its age, what could not be checked, and the place assumed."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from trailtext.geography.jurisdictions import coverage, who_to_ask
from trailtext.hazards import CLOSURE, ORDER, WILDFIRE, HazardKind
from trailtext.locales import words
from trailtext.queries.place_check import Check
from trailtext.queries.places import FoundPlaces
from trailtext.records.gap import Gap
from trailtext.records.place import Place
from trailtext.sources.join import Join
from trailtext.sources.summary import Summary
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.voice import Voice
from trailtext.style import Words
from trailtext_api.replies.facts import Facts, Site, is_at
from trailtext_api.replies.situation import NEAR_MILES

_JUST_NOW = timedelta(minutes=30)
"""A position no older than this is used without remark."""
_ADDRESS_ERROR_MILES = 1
_FAILED = Check(outcome="unavailable")


def cautions(facts: Facts) -> list[Statement]:
    voice = facts.voice
    said = list(_fire_data(facts))
    if not any(layer.status == "not_covered" for layer in facts.layers_of(WILDFIRE)):
        said += _gaps(facts)
        said += [each for site in facts.sites for each in _who_to_ask(site, facts)]
    said += [each for place in _places_as_read(facts) for each in _assumptions(place, facts)]
    said += [each for site in facts.sites for each in _close_calls(site, voice)]
    if facts.sample:
        forms = voice.forms("caution.sample")[voice.terse :]
        said.append(Statement("caution", "sample", forms, Rank.SAMPLE, Need.MUST))
    return said


def outage(voice: Voice, place: Place | None = None) -> Statement:
    key = "outage.fires_for" if place else "outage.fires"
    return _gap("fires", [voice.say(key, place=place and voice.place(place))], voice, Rank.OUTAGE)


def last_known(checked_at: datetime, voice: Voice) -> Statement:
    values = {"age": voice.age(checked_at), "time": voice.time(checked_at)}
    squeezed = [voice.say("gap.last_known.squeezed", **values)]
    forms = voice.forms("gap.last_known", **values)
    return Statement(
        "gap",
        "last_known",
        forms,
        Rank.OUTAGE,
        Need.MUST,
        observed_at=checked_at,
        squeezed=squeezed,
    )


def checked(checked_at: datetime, voice: Voice, need: Need) -> Statement:
    forms = voice.forms("caution.checked", time=voice.time(checked_at))
    return Statement("caution", "checked", forms, Rank.AGE, need, observed_at=checked_at)


def _gap(key: str, forms: list[str], voice: Voice, rank: Rank = Rank.NOTE) -> Statement:
    """In a crowded message, gaps shrink to one sentence between them."""
    squeezed = [voice.say("outage.fires.squeezed" if rank == Rank.OUTAGE else "gap.squeezed")]
    return Statement("gap", f"gap:{key}", forms, rank, Need.MUST, squeezed=squeezed)


def _fire_data(facts: Facts) -> Iterator[Statement]:
    voice, layers = facts.voice, facts.layers_of(WILDFIRE)
    counted = [site.proximity for site in facts.sites if site.proximity and site.counts_fires]
    is_unmeasured = facts.inbound is not None and not counted
    failed = [layer for layer in layers if layer.status != "queued" or is_unmeasured]
    for layer in failed[:1]:
        if layer.status == "not_covered":
            name = (
                voice.place(layer.place)
                if layer.place and len(facts.sites) > 1
                else voice.say("gap.that_place")
            )
            forms = voice.forms("gap.outside", place=name, coverage=voice.pick(coverage()))
            yield _gap("outside", forms, voice, Rank.OUTAGE)
        else:
            yield outage(voice, layer.place if len(facts.sites) > 1 else None)
            for key in ("gap.try_again", "none.eyes"):
                yield Statement("caution", key, [voice.say(key)], Rank.ADVICE, Need.SPARE)
    read = [layer for layer in layers if layer not in failed] or counted
    if not (times := [each.checked_at for each in read if each.checked_at]):
        return
    fires = [fire for site in facts.sites for fire in site.fires]
    if any(facts.is_stale(each) for each in read):
        yield last_known(min(times), voice)
        if fires:
            yield Statement("caution", "closer", [voice.say("gap.closer")], Rank.NOTE, Need.SPARE)
    elif fires:
        is_dated = all(fire.observed_at for fire in fires)
        yield checked(min(times), voice, Need.SPARE if is_dated else Need.MUST)


def _checks(site: Site, facts: Facts) -> Iterator[tuple[HazardKind, Check]]:
    """Each check that a place must have. One that is absent has failed."""
    for kind in facts.kinds.checked if facts.inbound else ():
        if kind.source != WILDFIRE.source or not (site.counts_fires or facts.layers_of(WILDFIRE)):
            yield kind, site.checks.get(kind.name, _FAILED)


def _gaps(facts: Facts) -> Iterator[Statement]:
    """Everything but a layer of fires that could not be checked, or is old."""
    voice = facts.voice
    gaps: list[Gap] = []
    old: list[tuple[datetime, Words]] = []
    told_apart = {WILDFIRE.source, *(kind.source for kind in facts.kinds.checked if facts.inbound)}
    for layer in facts.layers:
        gaps += layer.missing
        # A join or a summary is a step, not a source: what it failed for is named by its input.
        if layer.source in (*told_apart, Join.name, Summary.name):
            continue
        title = {language: name.lower() for language, name in layer.title.items()}
        if layer.status != "queued":
            gaps.append(_outside(title) if layer.status == "not_covered" else Gap(title=title))
        elif layer.stale and layer.checked_at and layer.role != "trail":
            old.append((layer.checked_at, title))
    for site in facts.sites:
        gaps += site.proximity.missing if site.proximity and not facts.layers else []
        for kind, check in _checks(site, facts):
            gaps += check.missing
            if check.outcome == "unavailable":
                gaps.append(Gap(title=kind.many, reason="unavailable"))
            elif check.outcome == "not_covered" and kind not in (ORDER, CLOSURE):
                gaps += [_outside(kind.many)] * facts.asks_about(kind)
            elif check.stale and check.checked_at:
                old.append((check.checked_at, kind.many))
    gaps += [gap for found in facts.described.values() for gap in found.missing]

    def listed(reason: str) -> str:
        return voice.either([voice.pick(gap.title) for gap in gaps if gap.reason == reason])

    if things := listed("unavailable"):
        yield _gap("unavailable", [voice.say("gap.unavailable", things=things)], voice)
    if things := listed("not_covered"):
        yield _not_covered(things, facts)
    if old:
        age = voice.age(min(at for at, _ in old))
        things = voice.listed([voice.pick(title) for _, title in old])
        yield _gap("old", voice.forms("gap.old", things=things, age=age), voice)


def _outside(things: Words) -> Gap:
    """Alone, "I can't see washouts" could be read as there being none."""
    return Gap(title=words("gap.uncovered", what=things), reason="not_covered")


def _not_covered(things: str, facts: Facts) -> Statement:
    """It is vital where it bears on what was asked, and must not crowd out the hazards found."""
    voice, has_fires = facts.voice, any(site.fires for site in facts.sites)
    need = Need.SPARE if any(site.place.stretch for site in facts.sites) else Need.EXTRA
    for layer in facts.layers:
        if layer.status == "not_covered" or any(g.reason == "not_covered" for g in layer.missing):
            is_aside = has_fires and layer.source in (CLOSURE.source, WILDFIRE.source)
            need = min(need, Need.WANTED if is_aside else Need.MUST)
    forms = [voice.say("gap.not_covered", things=things)]
    squeezed = [voice.say("gap.squeezed")] if need == Need.MUST else []
    return Statement("caution", "not_covered", forms, Rank.NOTE, need, squeezed=squeezed)


def _who_to_ask(site: Site, facts: Facts) -> Iterator[Statement]:
    """Where no source covers the place."""
    voice, place = facts.voice, site.place
    close = [f for f in site.fires if f.miles <= NEAR_MILES and f.is_active_wildfire(facts.now)]
    is_relevant = {
        ORDER: bool(close) and not (place.stretch and place.given_as != "name"),
        CLOSURE: place.stretch is not None and site.proximity is not None,
    }
    is_one_of_several = len(facts.sites) > 1
    where = voice.say(
        "unseen.for" if is_one_of_several else "unseen.here", place=voice.place(place)
    )
    for kind, check in _checks(site, facts):
        is_asked = facts.asks_about(kind)
        if (
            check.outcome == "not_covered"
            and not (kind is CLOSURE and any(each.of_kind(kind) for each in facts.sites))
            and kind in is_relevant
            and (is_asked or is_relevant[kind])
        ):
            key = f"unseen.{kind.name}"
            unasked = Need.WANTED if kind is ORDER else Need.SPARE
            yield Statement(
                "caution",
                f"{key}:{where}" if is_one_of_several else key,
                voice.forms(key, where=where, who=voice.pick(who_to_ask(place.state))),
                (Rank.NEARBY if site.fires else Rank.PREFACE) if is_asked else Rank.ADVICE,
                Need.MUST if is_asked else unasked,
                squeezed=[voice.say(f"{key}.squeezed")],
            )


def _close_calls(site: Site, voice: Voice) -> Iterator[Statement]:
    """An address's point is an estimate, so it cannot show that the house is outside a zone."""
    zones = [order for order in site.of_kind(ORDER) if order.is_in_force]
    is_ordered_out = any(order.level == "order" and not order.miles for order in zones)
    is_close = any(0 < order.miles <= _ADDRESS_ERROR_MILES for order in zones)
    if site.place.address == "matched" and is_close and not is_ordered_out:
        forms = voice.forms("caution.too_close", who=voice.pick(who_to_ask(site.place.state)))
        squeezed = [voice.say("caution.too_close.squeezed")]
        yield Statement("caution", "too_close", forms, Rank.NEARBY, Need.MUST, squeezed=squeezed)


def _places_as_read(facts: Facts) -> list[Place]:
    """Each place answered, and the same place as the reader found it, which knows what it chose."""
    places = [site.place for site in facts.sites]
    read = [named.place for found in facts.findings(FoundPlaces) for named in found.places]
    return places + [each for each in read if any(each.name == place.name for place in places)]


def _assumptions(place: Place, facts: Facts) -> Iterator[Statement]:
    """Each way in which the place is not simply what the sender wrote."""
    voice, inbound, reader, stretch = facts.voice, facts.inbound, facts.reader, place.stretch

    def assumed(name: str, **values: object) -> Statement:
        forms = voice.forms(f"assumed.{name}", **values)
        # A mile that was counted from the other end would be taken for a mistake.
        squeezed = [] if name == "reversed" else [voice.say("assumed.squeezed")]
        return Statement("caution", forms[0], forms, Rank.NOTE, Need.MUST, squeezed=squeezed)

    if place.chosen:
        yield assumed("namesake", place=voice.place(place))
    if place.address == "town":
        yield assumed("town", place=voice.place(place))
    if stretch and stretch.reversed_mile is not None:
        end = voice.pick(stretch.counted_from)
        counted = voice.number(stretch.from_mile, grouped=False)
        yield assumed("reversed", mile=f"{stretch.reversed_mile:g}", end=end, counted=counted)
    typed_repair = inbound.repair if inbound and is_at(place, inbound.typed) else None
    if repair := place.repair or typed_repair:
        yield assumed(repair)
    if inbound is None or inbound.position:
        return
    if reader.position and is_at(place, reader.position):
        if facts.now - reader.position.at > _JUST_NOW:
            yield assumed("position", age=voice.age(reader.position.at))
    elif place.given_as == "mile" and reader.place_at and is_at(place, reader.place):
        is_old = facts.now - reader.place_at > timedelta(hours=1)
        if is_old and not any(character.isdigit() for character in inbound.text):
            yield assumed("position", age=voice.age(reader.place_at))
