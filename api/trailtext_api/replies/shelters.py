"""The nearest open shelter: when it is asked for, and beside an evacuation."""

from collections.abc import Iterator
from dataclasses import replace

from trailtext.queries.place_check import PlaceCheck
from trailtext.records.layer import Layer
from trailtext.records.place import Place
from trailtext.records.shelter import Shelter
from trailtext.sources.shelter import Shelters
from trailtext.statements.names import harmless
from trailtext.statements.phrasebook import phrase
from trailtext.statements.statement import Need, Rank, Statement
from trailtext_api.replies.facts import Facts

_NAME = "shelters"
"""That of the phrase which these stand in for."""


def shelters(facts: Facts) -> Iterator[Statement]:
    asked = [layer for layer in facts.layers if layer.source == Shelters.name and layer.place]
    if asked and facts.called(Shelters.tool):
        yield replace(_of_layer(asked[-1], facts), rank=Rank.ANSWER, need=Need.MUST)
        return
    for check in facts.findings(PlaceCheck):
        if check.shelter:
            yield _nearest(check.shelter, check.place, facts)
            return


def is_shelter(statement: Statement) -> bool:
    return statement.kind == "row" and statement.key == _NAME


def _of_layer(layer: Layer, facts: Facts) -> Statement:
    voice = facts.voice
    if layer.details.shelter and layer.place:
        return _nearest(layer.details.shelter, layer.place, facts)
    if layer.status != "queued" or layer.stale or layer.missing:
        return replace(phrase(_NAME, voice), answers=frozenset({_NAME}))
    forms = voice.forms("shelter.none", distance=voice.distance(layer.radius_miles or 0))
    squeezed = voice.forms(f"phrase.{_NAME}")[-1:]
    return Statement("none", _NAME, forms, squeezed=squeezed, answers=frozenset({_NAME}))


def _nearest(shelter: Shelter, place: Place, facts: Facts) -> Statement:
    voice = facts.voice
    of = voice.place(place) if len(facts.sites) > 1 else None
    lies = voice.away(shelter.miles, shelter.direction, of)
    lies = voice.say("shelter.about", lies=lies) if shelter.approximate else lies
    name, address, city = (harmless(e, 40) for e in (shelter.name, shelter.address, shelter.city))
    full = ", ".join(filter(None, [name, address, city, lies]))
    brief = ", ".join(filter(None, [address or name, city, lies]))
    return Statement(
        "row",
        _NAME,
        voice.forms("shelter.nearest", shelter=full),
        Rank.NEARBY,
        squeezed=[
            voice.say("shelter.nearest.short", shelter=brief),
            *phrase(_NAME, voice).forms[-1:],
        ],
        answers=frozenset({_NAME}),
    )
