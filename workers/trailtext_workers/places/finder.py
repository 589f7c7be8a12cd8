"""Settles every place that a text names. Senders' texts and tools' locations both come here."""

from trailtext_workers.context import Context
from trailtext_workers.places.addresses import mark_unread_address, read_addresses
from trailtext_workers.places.choice import (
    Evidence,
)
from trailtext_workers.places.locate import (
    amended,
    at_position,
    with_stretch,
)
from trailtext_workers.places.located import Located
from trailtext_workers.places.named_fires import read_fires
from trailtext_workers.places.named_places import PlaceReader
from trailtext_workers.places.on_trail import TrailReader
from trailtext_workers.places.parsed import Asked, Parsed, PlaceOutcome, Settled, parse


def find(context: Context, asked: Asked, evidence: Evidence) -> tuple[Parsed, PlaceOutcome]:
    """Positions and trail miles come first, then places with a hazard, then the rest."""
    parsed, outcome = parse(context, asked, evidence), PlaceOutcome()
    for found in parsed.reading.positions[:4]:
        located = amended(at_position(context, found.position), repair=found.repair)
        outcome.places.append(
            Settled(found.span, with_stretch(located, heading=parsed.reading.heading))
        )
    read_addresses(parsed, outcome)
    TrailReader(parsed, outcome).read()
    read_fires(parsed, outcome)
    names = PlaceReader(parsed, outcome)
    names.read_correction()
    names.read_pair()
    names.read_places()
    names.read_onward()
    mark_unread_address(parsed, outcome)
    runs = [*parsed.phrases.unknown, *(() if outcome.places else parsed.phrases.streets)]
    spans = sorted(
        {*outcome.unknown, *map(parsed.sentence.span, runs)}, key=lambda s: (s[0], -s[1])
    )
    outcome.unknown = []
    for span in spans:
        if not outcome.unknown or span[1] > outcome.unknown[-1][1]:
            outcome.unknown.append(span)
    # A whole trail says least about where the sender is.
    outcome.places.sort(key=lambda settled: _is_a_whole_trail(settled.located))
    return parsed, outcome


def _is_a_whole_trail(located: Located) -> bool:
    return located.trail is not None and located.place.name == located.trail.name
