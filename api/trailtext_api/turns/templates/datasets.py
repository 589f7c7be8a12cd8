"""Templates for what the dataset tools find: chargers, the logs, and exported files."""

from collections.abc import Callable, Iterable, Iterator

from trailtext.datasets import inputs_of
from trailtext.queries.export import Export, ExportDataset
from trailtext.queries.logs import CountLogs, LogCauses, LogCount, TopLogCauses
from trailtext.records.layer import Layer
from trailtext.records.turn import Call
from trailtext.sources.amenity import Amenities
from trailtext.sources.charger import Chargers
from trailtext.sources.summary import Summary
from trailtext.sources.wildfire import Wildfires
from trailtext.types import Json
from trailtext.wording.lines import Line, Rank
from trailtext.wording.names import harmless
from trailtext.wording.voice import Voice
from trailtext_api.turns.facts import Facts
from trailtext_api.turns.templates import signs

_MOST_CHARGERS = 3


def _chargers(call: Call, facts: Facts) -> Iterator[Line]:
    layers = {layer.id: layer for layer in facts.layers if layer.status == "queued"}
    if (listed := layers.get(call.layer_id or "")) is None:
        return
    voice = facts.voice.at(listed.place) if listed.place else facts.voice
    chains = [_chain(layer, layers) for layer in layers.values() if layer.source == Summary.name]
    chain = next((chain for chain in reversed(chains) if chain[-1] is listed), [listed])
    rows = [row for row in chain[0].details.rows or [] if "name" in row][:_MOST_CHARGERS]
    is_fast = listed.arguments.get("fastOnly")
    what = voice.say("fast chargers", "cargadores rápidos") if is_fast else None
    what = what or voice.say("chargers", "cargadores")
    apart_miles = _apart_miles(chain, layers)
    if not rows:
        yield Line(Rank.ANSWER, [_none_named(listed, chain[0], what, apart_miles, voice)], "always")
        return
    if any(_has_food(step, layers) for step in chain):
        what += voice.say(" near food", " con comida cerca")

    def listing(count: int, *, in_full: bool) -> str:
        each = "; ".join(_charger(row, voice, in_full) for row in rows[:count])
        return f"{what.capitalize()}: {each}."

    forms = [listing(count, in_full=False) for count in range(1, len(rows) + 1)]
    yield Line(Rank.ANSWER, [*forms, listing(len(rows), in_full=True)], "always")
    if apart_miles:
        far = voice.distance(apart_miles)
        words = voice.say(
            f"Chargers are over {far} from known fires.", f"Cargadores a más de {far} de incendios."
        )
    else:
        words = voice.say(
            "Chargers not checked against fires.", "Cargadores sin cotejar con incendios."
        )
    yield Line(Rank.NEARBY, [words], "always", signs.never)
    forms = [
        voice.say("Listed, not live.", "No es en vivo."),
        voice.say("Listed status, not live availability.", "Es un listado, no datos en vivo."),
    ]
    yield Line(Rank.NEARBY, forms, "always", signs.words("n.?t live|no .{0,20}en vivo"))


def _chain(layer: Layer, layers: dict[str, Layer]) -> list[Layer]:
    """A dataset, then each one that its rows came through, back to their source."""
    before = layers.get(next(iter(inputs_of(layer)), ""))
    return [layer, *(_chain(before, layers) if before else [])]


def _apart_miles(chain: list[Layer], layers: dict[str, Layer]) -> float:
    """How far from every reported fire the chain has kept its rows. 0 if it has not."""
    fires = {layer.id for layer in layers.values() if layer.source == Wildfires.name}
    return max(
        (step.details.match_miles or 0)
        if step.arguments.get("keep") == "unmatched" and inputs_of(step)[-1] in fires
        else 0
        for step in chain
    )


def _has_food(step: Layer, layers: dict[str, Layer]) -> bool:
    right = layers.get(inputs_of(step)[-1]) if step.arguments.get("keep") == "matched" else None
    is_amenity = right is not None and right.source == Amenities.name
    return bool(right and is_amenity and right.arguments.get("kind", "food") == "food")


def _none_named(listed: Layer, result: Layer, what: str, apart_miles: float, voice: Voice) -> str:
    count, radius = listed.feature_count, voice.distance(listed.radius_miles or 0)
    if not count:
        return voice.say(f"No {what} listed within {radius}.", f"No figuran {what} a {radius}.")
    words = voice.say(
        f"{what.capitalize()} listed within {radius}: {count}", f"Figuran {count} {what} a {radius}"
    )
    if apart_miles and not result.feature_count:
        far = voice.distance(apart_miles)
        return words + voice.say(
            f", but none that fits is over {far} from known fires.",
            f", pero ninguno sirve a más de {far} de incendios.",
        )
    if not result.feature_count:
        return words + voice.say(", but none fits.", ", pero ninguno sirve.")
    if apart_miles:
        return f"{words}."
    return words + voice.say(", not checked against fires.", ", sin cotejar con incendios.")


def _charger(row: Json, voice: Voice, in_full: bool) -> str:
    name = harmless(str(row["name"]), 28 if in_full else 20) or voice.say("unnamed", "sin nombre")
    parts = [name]
    if in_full and (city := harmless(row.get("city"))) and city.lower() not in name.lower():
        parts.append(city)
    if (miles := row.get("distance_miles")) is not None:
        way = row.get("direction")
        parts.append(voice.distance(miles) + (f" {voice.compass(way)}" if way else ""))
    if in_full and row.get("max_kw"):
        parts.append(f"{row['max_kw']:g} kW")
    if in_full and row.get("listed_status") == "partly operational":
        parts.append(voice.say("partly working", "funciona en parte"))
    if row.get("listed_status") == "out of service":
        parts.append(voice.say("out of service", "fuera de servicio"))
    nearby, miles = harmless(row.get("amenities_name"), 20), row.get("amenities_miles")
    if in_full and nearby and miles is not None:
        parts.append(f"{nearby} {voice.distance(miles)}")
    return ", ".join(parts)


def _log_count(call: Call, facts: Facts) -> Iterator[Line]:
    voice = facts.voice
    if not call.finding:
        return
    found = LogCount.model_validate(call.finding)
    span = voice.say("In those logs", "En esos registros")
    if minutes := found.minutes:
        length = f"{minutes:g} min" if minutes % 60 else f"{minutes / 60:g} h"
        span = voice.say(f"In the last {length}", f"En las últimas {length}")
    errors = _counted(found.errors, voice.say("error", "error"), voice)
    if found.failures != found.errors:
        failures = _counted(found.failures, voice.say("failure", "fallo"), voice)
        errors += f" {voice.say('from', 'de')} {failures}"
    warnings = _counted(found.warnings, voice.say("warning", "aviso"), voice)
    yield Line(Rank.ANSWER, [f"{span}: {errors}, {warnings}."], "always")


def _counted(count: int, noun: str, voice: Voice) -> str:
    plural = "es" if voice.language == "es" and noun.endswith("r") else "s"
    return f"{count} {noun}{plural * (count != 1)}"


def _log_causes(call: Call, facts: Facts) -> Iterator[Line]:
    found = LogCauses.model_validate(call.finding) if call.finding else None
    if found is None or not found.causes:
        return
    head = facts.voice.say("Main causes", "Causas principales")
    each = [f"{cause.failures}x {cause.message.rstrip('.')}" for cause in found.causes]
    forms = []
    for count in range(1, len(each) + 1):
        others = len(each) - count + found.other_causes
        rest = facts.voice.say(f"; and {others} more", f"; y {others} más") if others else ""
        forms.append(f"{head}: {'; '.join(each[:count])}{rest}.")
    yield Line(Rank.NEARBY, forms, "always")


def _export(call: Call, facts: Facts) -> Iterator[Line]:
    if not call.finding:
        words = facts.voice.say("I could not make the file.", "No pude crear el archivo.")
        yield Line(Rank.ANSWER, [words], "always", signs.words(signs.CANNOT))
        return
    made = Export.model_validate(call.finding)
    words = f"{made.format.upper()}: {made.url}"
    yield Line(Rank.ADVICE, [words], "always", lambda draft: made.url in draft)


TEMPLATES: dict[str, Callable[[Call, Facts], Iterable[Line]]] = {
    Chargers.tool: _chargers,
    CountLogs.tool: _log_count,
    TopLogCauses.tool: _log_causes,
    ExportDataset.tool: _export,
}
