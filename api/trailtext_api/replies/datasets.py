"""Statements for what the dataset tools find: chargers, other rows, the logs and files."""

from collections.abc import Iterator

from trailtext.datasets import inputs_of
from trailtext.queries.export import Export, ExportDataset
from trailtext.queries.logs import LogCauses, LogCount
from trailtext.records.layer import Layer
from trailtext.sources.amenity import Amenities
from trailtext.sources.charger import Chargers
from trailtext.sources.summary import Summary
from trailtext.sources.wildfire import Wildfires
from trailtext.statements.hazards import translated
from trailtext.statements.names import harmless
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.voice import Voice, capitalised
from trailtext.types import Json
from trailtext_api.replies.facts import Facts

_MOST_ROWS = 3


def datasets(facts: Facts) -> list[Statement]:
    layers = {layer.id: layer for layer in facts.layers if layer.status == "queued"}
    chains = [_chain(layer, layers) for layer in layers.values() if layer.source == Summary.name]
    said = [*_logs(facts), *_export(facts)]
    for call in facts.called(Chargers.tool)[-1:]:
        if listed := layers.get(call.layer_id or ""):
            chain = next((chain for chain in reversed(chains) if chain[-1] is listed), [listed])
            said += _chargers(chain, layers, facts.voice)
    for chain in [each for each in chains if each[-1].source != Chargers.name][-1:]:
        said += _rows(chain, facts.voice)
    return said


def _chargers(chain: list[Layer], layers: dict[str, Layer], voice: Voice) -> Iterator[Statement]:
    result, listed = chain[0], chain[-1]
    rows = [row for row in result.details.rows or [] if "name" in row][:_MOST_ROWS]
    what = voice.say("chargers.fast" if listed.arguments.get("fastOnly") else "chargers.any")
    apart_miles = _apart_miles(chain, layers)
    far = voice.distance(apart_miles)
    if not rows:
        key = "unfit" if not result.feature_count else "count"
        key = "none" if not listed.feature_count else f"{key}_apart" if apart_miles else key
        radius = voice.distance(listed.radius_miles or 0)
        values = {"what": what, "listed": listed.feature_count, "radius": radius, "distance": far}
        forms = [capitalised(voice.say(f"chargers.{key}", **values))]
        yield Statement("row", "chargers", forms, Rank.ANSWER, Need.MUST)
        return
    if any(_has_food(step, layers) for step in chain):
        what = voice.say("chargers.near_food", what=what)

    def listing(count: int, *, in_full: bool) -> str:
        each = "; ".join(_row(row, voice, in_full) for row in rows[:count])
        return f"{capitalised(what)}: {each}."

    brief, *fewer = (listing(count, in_full=False) for count in range(len(rows), 0, -1))
    forms = [listing(len(rows), in_full=True), brief]
    yield Statement("row", "chargers", forms, Rank.ANSWER, Need.MUST, squeezed=fewer)
    for key in ("chargers.apart" if apart_miles else "chargers.unchecked", "chargers.not_live"):
        yield Statement("caution", key, voice.forms(key, distance=far), Rank.NEARBY, Need.MUST)


def _rows(chain: list[Layer], voice: Voice) -> Iterator[Statement]:
    """The rows of any other summary, under the title of the source that they came from."""
    rows = [_row(row, voice, in_full=True) for row in (chain[0].details.rows or [])[:_MOST_ROWS]]
    title = voice.pick(chain[-1].title)
    forms = [f"{title}: {'; '.join(rows[:count])}." for count in range(len(rows), 0, -1)]
    yield Statement("row", "rows", forms or [voice.say("rows.none", title=title)])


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


def _row(row: Json, voice: Voice, in_full: bool) -> str:
    if "name" not in row:
        values = (voice.number(v, 1) if isinstance(v, float) else str(v) for v in row.values())
        return ", ".join(filter(None, map(harmless, values))) or voice.say("rows.unnamed")
    name = harmless(str(row["name"]), 28 if in_full else 20) or voice.say("rows.unnamed")
    parts = [name]
    if in_full and (city := harmless(row.get("city"))) and city.lower() not in name.lower():
        parts.append(city)
    if miles := row.get("distance_miles"):
        way = row.get("direction")
        parts.append(voice.distance(miles) + (f" {voice.compass(way)}" if way else ""))
    if in_full and row.get("max_kw"):
        parts.append(f"{row['max_kw']:g} kW")
    status = row.get("listed_status")
    if status == "out of service" or (in_full and status == "partly operational"):
        parts.append(translated("chargers.status", status, voice))
    nearby, miles = harmless(row.get("amenities_name"), 20), row.get("amenities_miles")
    if in_full and nearby and miles is not None:
        parts.append(f"{nearby} {voice.distance(miles)}")
    return ", ".join(parts)


def _logs(facts: Facts) -> Iterator[Statement]:
    voice = facts.voice
    for found in facts.findings(LogCount)[-1:]:
        span = voice.say("logs.those")
        if minutes := found.minutes:
            length = f"{minutes:g} min" if minutes % 60 else f"{minutes / 60:g} h"
            span = voice.say("logs.last", length=length)
        errors = voice.say("logs.errors", count=found.errors)
        if found.failures != found.errors:
            errors += f" {voice.say('logs.failures', count=found.failures)}"
        words = f"{span}: {errors}, {voice.say('logs.warnings', count=found.warnings)}."
        yield Statement("count", "logs", [words], Rank.ANSWER, Need.MUST)
    for top in facts.findings(LogCauses)[-1:]:
        each = [f"{cause.failures}x {cause.message.rstrip('.')}" for cause in top.causes]
        forms = []
        for count in range(len(each), 0, -1):
            others = len(each) - count + top.other_causes
            rest = [voice.say("logs.others", count=others)] if others else []
            forms.append(voice.say("logs.causes", causes="; ".join([*each[:count], *rest])))
        if forms:
            yield Statement("row", "causes", forms, Rank.NEARBY)


def _export(facts: Facts) -> Iterator[Statement]:
    for call in facts.called(ExportDataset.tool)[-1:]:
        made = call.found(Export)
        words = f"{made.format.upper()}: {made.url}" if made else facts.voice.say("export.failed")
        yield Statement("row", "export", [words], Rank.ADVICE, Need.MUST)
