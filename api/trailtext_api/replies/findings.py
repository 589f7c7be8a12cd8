"""Statements for each tool whose result is more than hazards near a place."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from trailtext.hazards import ORDER, SMOKE, WILDFIRE
from trailtext.locales import has
from trailtext.queries.air_quality import AirQuality, GetAirQuality
from trailtext.queries.fire import DescribeFire, FireDetails
from trailtext.queries.forecast import Forecast, GetForecast
from trailtext.queries.hazard import ENDED_LEVELS, Hazard
from trailtext.queries.towns import NearestTowns, Towns
from trailtext.records.place import Place
from trailtext.records.turn import UNRESOLVED, Call
from trailtext.sources.trail import Trail
from trailtext.statements import hazards, weather
from trailtext.statements.names import harmless
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.voice import Voice, aside, capitalised
from trailtext_api.replies import cautions, messages
from trailtext_api.replies.facts import Facts
from trailtext_api.replies.situation import NEAR_MILES
from trailtext_api.tools.map_tools import ViewMap

_FAILURES = {GetForecast.tool: "forecast", GetAirQuality.tool: "air", NearestTowns.tool: "towns"}
_PARTS = ("top", "bottom", "left", "right", "center")


def findings(facts: Facts) -> list[Statement]:
    said = [*_smoke(facts), *_failures(facts), *_questions(facts)]
    for forecast in facts.findings(Forecast):
        said += _forecast(forecast, facts)
    for quality in facts.findings(AirQuality):
        voice = facts.voice.at(quality.place)
        forms = _placed(weather.air(quality, voice), quality.place, facts)
        key = f"air:{quality.place.name}"
        said.append(
            Statement(
                "measurement",
                key,
                forms,
                observed_at=quality.observed_at,
                squeezed=_placed(weather.air_alone(quality, voice), quality.place, facts),
                answers=frozenset({"air"}),
            )
        )
    for towns in facts.findings(Towns)[-1:]:
        said += _towns(towns, facts.voice)
    for found in facts.described.values():
        said += _fire(found, facts)
    for call in facts.called(ViewMap.tool)[-1:]:
        said += _picture(call, facts) if call.status is None else []
    return said


def period_key(forecast: Forecast, number: int) -> str:
    return f"forecast:{number}:{forecast.place.name}"


def _placed(forms: list[str], place: Place, facts: Facts) -> list[str]:
    voice = facts.voice
    if len(facts.sites) < 2:
        return forms
    return [voice.say("place.before", place=voice.place(place), words=f) for f in forms]


def _forecast(forecast: Forecast, facts: Facts) -> Iterator[Statement]:
    voice = facts.voice.at(forecast.place)
    is_picked = any(name.startswith("forecast_") for name in facts.cited)
    for number, period in enumerate(forecast.periods):
        need = Need.EXTRA if is_picked or number > 2 else Need.SPARE if number else Need.WANTED
        wind = weather.wind_alone(period, voice) if period.daytime or not number else []
        days = weather.days_off(period, voice)
        answers = {f"forecast_{days}", *["forecast"][number:]}
        answers |= set() if days or period.daytime else {"forecast_tonight"}
        yield Statement(
            "forecast",
            period_key(forecast, number),
            _placed(weather.period(period, voice), forecast.place, facts),
            Rank.MORE if number else Rank.ANSWER,
            need,
            forecast.place,
            observed_at=forecast.issued_at,
            squeezed=_placed(wind, forecast.place, facts),
            answers=frozenset(answers),
        )
    if forecast.periods and not forecast.stale:
        wet = next(filter(weather.is_wet, forecast.periods), None)
        until = voice.time(forecast.periods[-1].ends_at)
        forms = weather.period(wet, voice) if wet else [voice.say("weather.dry", until=until)]
        key = period_key(forecast, forecast.periods.index(wet)) if wet else "dry"
        forms = _placed(forms, forecast.place, facts)
        yield Statement("forecast", key, forms, need=Need.EXTRA, answers=frozenset({"rain"}))
    old = f", {voice.say('caution.last_known_tag')}" if forecast.stale else ""
    time = voice.time(forecast.issued_at)
    forms = voice.forms("weather.issued", credit=forecast.credit, time=time, old=old)

    def beside_a_forecast(sent: Sequence[Statement]) -> list[str]:
        return forms if any(s.kind == "forecast" or "wind" in s.answers for s in sent) else []

    need = Need.MUST if old else Need.WANTED
    yield Statement("caution", "issued", forms, Rank.AGE, need, recount=beside_a_forecast)


def _smoke(facts: Facts) -> Iterator[Statement]:
    layers = facts.layers_of(SMOKE) if facts.asks_about(SMOKE) else []
    for layer in layers[-max(len(facts.sites), 1) :]:
        overhead, seen_at = layer.details.overhead, layer.details.smoke_at
        if overhead and layer.place and not (overhead == "none" and layer.stale):
            forms = _placed(weather.smoke(overhead, seen_at, facts.voice), layer.place, facts)
            key, answers = f"smoke:{layer.place.name}", frozenset({SMOKE.name})
            yield Statement("measurement", key, forms, observed_at=seen_at, answers=answers)


def _towns(found: Towns, voice: Voice) -> Iterator[Statement]:
    place = harmless(voice.place(found.place), 45) or voice.say("where.that_spot")
    towns = [
        ", ".join(
            filter(None, (t.name, t.state, voice.away(t.miles, t.direction) if t.miles else None))
        )
        for t in found.towns
    ]
    for town in towns[:1]:
        yield Statement("row", "town", voice.forms("towns.nearest", place=place, town=town))
    for town in towns[1:2]:
        forms = [voice.say("towns.next", town=town)]
        yield Statement("row", "next_town", forms, Rank.MORE, Need.SPARE)


def _fire(found: FireDetails, facts: Facts) -> Iterator[Statement]:
    """A fire that was looked up by name, and the orders at it."""
    voice, fire = facts.voice.at(found.place), found.fire
    name = _named_again(found, facts)
    if not any(near.id == fire.id for site in facts.own_sites for near in site.fires):
        telling = facts.telling(fire, found.place, names_place=True)
        yield hazards.tell(telling, Rank.NEARBY if facts.own_sites else Rank.URGENT, Need.MUST)
    yield from _orders_at(found, facts)
    yield from messages.at_fire(found, facts)
    if found.discovered_at and not fire.is_old_report(facts.now):
        words = voice.say("fire.discovered", fire=name, time=voice.date(found.discovered_at))
        need = Need.SPARE if len(facts.described) == 1 and not facts.own_sites else Need.EXTRA
        yield Statement("measurement", f"found:{fire.id}", [capitalised(words)], Rank.MORE, need)
    if not facts.layers_of(WILDFIRE):
        is_stale, need = facts.is_stale(found), Need.SPARE if fire.observed_at else Need.MUST
        at = found.checked_at
        yield cautions.last_known(at, voice) if is_stale else cautions.checked(at, voice, need)


def _named_again(found: FireDetails, facts: Facts) -> str:
    """Just "the fire", where the reply can be about no other."""
    is_only = len(facts.described) == 1 and not facts.own_sites
    return facts.voice.say("fire.the") if is_only else hazards.title(found.fire, facts.voice)


def _orders_at(found: FireDetails, facts: Facts) -> Iterator[Statement]:
    voice, check = facts.voice.at(found.place), found.orders
    name = _named_again(found, facts)
    notices = [o for o in check.hazards if o.level not in ENDED_LEVELS] if check else []
    told = {
        order.id
        for site in facts.own_sites
        for order in site.of_kind(ORDER)
        if order.miles <= NEAR_MILES
    }
    if notices and notices[0].id not in told:
        yield _order_at(notices[0], found, facts, Need.WANTED if facts.own_sites else Need.MUST)
        if ORDER.name in facts.cited and not facts.own_sites:
            for lesser in [each for each in notices if each.level != notices[0].level][:1]:
                yield _order_at(lesser, found, facts, Need.SPARE)
            forms = voice.forms("fire.orders_ask")
            yield Statement("caution", "orders_ask", forms, Rank.NOTE, Need.SPARE)
    elif check and check.outcome == "unavailable":
        forms = [voice.say("gap.unavailable", things=voice.pick(ORDER.many))]
        yield Statement("gap", "gap:unavailable", forms, Rank.NOTE, Need.MUST)
    elif check and check.outcome == "not_covered" and not facts.own_sites:
        forms = [voice.say("fire.orders_unseen", fire=name)]
        yield Statement("caution", f"unseen:{found.fire.id}", forms, Rank.NOTE, Need.SPARE)


def _order_at(order: Hazard, found: FireDetails, facts: Facts, need: Need) -> Statement:
    """With the towns that are under the same notice. Only a few zones are looked at, so the words
    must not suggest that those are all.
    """
    voice = facts.voice.at(found.place)
    values = {"notice": hazards.order_status(order, voice), "fire": _named_again(found, facts)}
    head = voice.say("fire.order_near" if order.miles else "fire.order_at", **values)
    alike = [
        each.town
        for each in (found.orders.hazards if found.orders else ())
        if (each.level, each.is_in_force) == (order.level, order.is_in_force)
    ]
    towns = voice.listed(list(filter(None, alike)))
    placed = voice.say("order.towns", notice=head, towns=towns) if towns else head
    time = voice.time(order.observed_at) if order.observed_at else None
    unlisted = voice.say("hazard.unlisted") if order.unlisted_at else None
    full, brief = aside(harmless(order.issuer), time, unlisted), aside(unlisted)
    forms = list(dict.fromkeys([f"{placed}{full}.", f"{placed}{brief}.", f"{head}{brief}."]))
    key = f"order_at:{found.fire.id}:{order.level}"
    told = Statement("hazard", key, forms, Rank.CLOSURE, need, None, order, order.observed_at)
    return replace(told, answers=frozenset({ORDER.name})) if need == Need.MUST else told


def _picture(call: Call, facts: Facts) -> Iterator[Statement]:
    """What is drawn in each part of the last map, cited as in `picture_top_left`."""
    voice, seen = facts.voice, call.result or {}
    parts = {part: names for part, names in seen.items() if set(part.split()) <= set(_PARTS)}
    asked = [name.split("_")[1:] for name in facts.cited if name.startswith("picture_")]
    for words in asked or [[]]:
        names = [n for part, each in parts.items() if set(words) <= set(part.split()) for n in each]
        things = list(dict.fromkeys(filter(None, (harmless(name, 40) for name in names))))[:8]
        where = " ".join(voice.say(f"picture.{word}") for word in words if word in _PARTS)
        lists = ["; ".join(things[:n]) for n in range(len(things), 0, -1)]
        forms = [
            voice.say("picture.part" if where else "picture.whole", where=where, things=each)
            for each in lists or [voice.say("picture.base")]
        ]
        name = "_".join(["picture", *words])
        yield Statement("row", name, forms, answers=frozenset({name}))
    yield Statement("caution", "legend", [voice.say("picture.legend")], Rank.NOTE, Need.SPARE)


def _failures(facts: Facts) -> Iterator[Statement]:
    voice = facts.voice
    for tool, name in _FAILURES.items():
        calls = facts.called(tool)
        if calls and not any(call.finding for call in calls) and calls[-1].status not in UNRESOLVED:
            key = "failed.there" if calls[-1].status == "not_covered" else "failed.now"
            forms = [voice.say(key, thing=voice.say(f"failed.{name}"))]
            yield Statement("gap", f"gap:{name}", forms, Rank.ANSWER, Need.MUST)
    is_down = any(call.status == "unavailable" for call in facts.called(DescribeFire.tool))
    if is_down and not facts.layers_of(WILDFIRE):
        yield cautions.outage(voice)


def unsettled(calls: list[Call]) -> list[Call]:
    """The calls whose name led to no place or to several, and that no later call made good."""
    failed = [call for call in calls if call.status in UNRESOLVED and call.by != "code"]
    return [call for call in failed if not _is_made_good(call, calls)]


def _is_made_good(failed: Call, calls: list[Call]) -> bool:
    """Whether a name that was first tried after the failure has led somewhere."""
    tried = [_name_in(call) for call in calls if call.batch <= failed.batch]
    return any(
        call.by != "code"
        and call.status not in (*UNRESOLVED, "error")
        and _name_in(call) not in (None, *tried)
        for call in calls
    )


def _name_in(call: Call) -> object:
    return next(filter(None, map(call.arguments.get, ("name", "location", "trailName"))), None)


def _questions(facts: Facts) -> Iterator[Statement]:
    """What to ask back, or beside an answer, to say that a further place was not checked."""
    voice = facts.voice
    stopped = sorted(unsettled(facts.calls), key=lambda call: call.status != "ambiguous")
    has_answer = bool(facts.sites or facts.described)
    for call in stopped[:1]:
        failure = call.failure
        if has_answer:
            name = {Trail.tool: "trail", DescribeFire.tool: "fire"}.get(call.name, "place")
            is_a_place_too = name == "fire" and any(
                other.status not in (*UNRESOLVED, "error")
                and str(other.arguments.get("location")).startswith(str(_name_in(call)))
                for other in facts.calls
            )
            forms = [voice.say("unlisted.namesake" if is_a_place_too else f"unchecked.{name}")]
        elif failure and failure.for_sender:
            forms = [voice.pick(words) for words in failure.for_sender]
        elif failure and failure.choices:
            forms = choices(failure.choices, voice)
        else:
            key = f"not_found.{call.name}"
            forms = voice.forms(key if has(key) else "not_found.place")
        question = Statement("question", "question", forms, Rank.ANSWER, Need.MUST)
        yield replace(question, rank=Rank.NOTE) if has_answer else question


def choices(options: list[str], voice: Voice) -> list[str]:
    """A numbered question, from long to short."""
    full = [option if harmless(option, 200) else "?" for option in options]
    short = [option.partition(" (")[0][:60] for option in full]
    forms = [
        voice.say("question.which", choices="; ".join(f"{n} {c}" for n, c in enumerate(names, 1)))
        for names in (full, short, short[:2])
    ]
    return [f"{forms[0]} {voice.say('question.or_else')}", *forms]
