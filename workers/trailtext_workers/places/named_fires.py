"""Settles which of the current fires a text names."""

import shapely

from trailtext.records.place import FIRE_REF
from trailtext_workers.places import gazetteer
from trailtext_workers.places.activity import CurrentFire
from trailtext_workers.places.choice import (
    MOST_CHOICES,
    ask_which,
    nearest_to,
)
from trailtext_workers.places.coverage import state_at
from trailtext_workers.places.locate import amended, over_area
from trailtext_workers.places.located import Located
from trailtext_workers.places.parsed import Parsed, PlaceOutcome

_UNMAPPED_DEGREES = 0.002
_DWARFS = 10
"""A fire this many times the size of its namesakes is the one that people mean."""


def read_fires(parsed: Parsed, outcome: PlaceOutcome) -> None:
    places = parsed.phrases.places
    for mention in parsed.phrases.fires[:MOST_CHOICES]:
        span = parsed.sentence.span(mention.run)
        with outcome.trying(span):
            fire = _fire_meant(parsed, mention.fires)
            outcome.fires.append((span, fire))
            # In "the Park Fire in California" the state only says which fire.
            state = state_at(fire.spot)
            places[:] = [
                m for m in places if (m.entries[0].kind, m.entries[0].state) != ("state", state)
            ]


def _fire_meant(parsed: Parsed, fires: list[CurrentFire]) -> CurrentFire:
    if len(fires) == 1:
        return fires[0]
    evidence = parsed.evidence
    fires = sorted(fires, key=lambda fire: -fire.acres)
    choices = [_described(fire) for fire in fires[:MOST_CHOICES]]
    if evidence.answer in choices:
        return fires[choices.index(evidence.answer)]
    clues = [mention.entries[0].shape for mention in parsed.phrases.places]
    spots = [fire.spot for fire in fires]
    nearest = nearest_to([*clues, *evidence.anchors], spots, reach_miles=100)
    if nearest is not None:
        return fires[nearest]
    if fires[0].is_large and fires[0].acres >= _DWARFS * fires[1].acres:
        return fires[0]
    raise ask_which(f"{len(fires)} fires go by that name. Ask which.", choices, choices)


def _described(fire: CurrentFire) -> str:
    near = gazetteer.landmark_near(fire.position.lon, fire.position.lat, on_trail=False)
    where = ", ".join(filter(None, (near, state_at(fire.spot)))) or str(fire.position)
    return f"{fire.name} ({where})"


def at_fire(fire: CurrentFire) -> Located:
    """Its outline as a region. One that is not mapped is a small circle."""
    shape = shapely.union_all(shapely.make_valid(list(fire.shapes)))
    shape = shape if shape.area else shape.buffer(_UNMAPPED_DEGREES)
    name = fire.name if fire.name.lower().endswith(" fire") else f"{fire.name} Fire"
    return amended(over_area(name, "region", shape, state_at(fire.spot)), ref=FIRE_REF + fire.id)
