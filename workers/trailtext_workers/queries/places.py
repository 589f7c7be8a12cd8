"""find_places: every place and fire that a sender's text names, and what could not be settled."""

from typing import Literal

from trailtext.errors import Ambiguous, NotFound, TrailtextError
from trailtext.queries.places import FindPlaces, FoundPlaces, NamedFire, NamedPlace, Unsettled
from trailtext.types import Span
from trailtext_workers.context import Context
from trailtext_workers.places.finder import find
from trailtext_workers.places.parsed import Asked, Settled
from trailtext_workers.places.resolve import evidence_for, keep, search_outside


def answer(query: FindPlaces, context: Context) -> FoundPlaces:
    evidence = evidence_for(context, query.text, query.choice)
    asked = Asked(
        query.text,
        understood=query.understood,
        told=query.told,
        about_fires=query.about_fires,
        on_foot=query.on_foot,
    )
    _, outcome = find(context, asked, evidence)
    if outcome.unknown and not (outcome.places or outcome.fires or outcome.failures):
        span = outcome.unknown[0]
        with outcome.trying(span):
            outcome.places.append(
                Settled(span, search_outside(context, query.text[slice(*span)], evidence))
            )
        # A name that is simply not known stays among the unknown.
        outcome.failures = [each for each in outcome.failures if each[1].for_sender]
        del outcome.unknown[: bool(outcome.places or outcome.failures)]
    return FoundPlaces(
        places=[
            NamedPlace(place=at.place, span=span, location=keep(context, at.place), between=between)
            for span, at, between in outcome.places
        ],
        fires=[
            NamedFire(id=fire.id, name=fire.name, span=span, position=fire.position)
            for span, fire in outcome.fires
        ],
        unsettled=[_unsettled(span, failure) for span, failure in outcome.failures],
        unknown=outcome.unknown,
    )


def _unsettled(span: Span, failure: TrailtextError) -> Unsettled:
    wordings = list(failure.for_sender)
    if isinstance(failure, Ambiguous):
        return Unsettled(status="ambiguous", span=span, choices=failure.choices, wordings=wordings)
    status: Literal["not_found", "unavailable"]
    status = "not_found" if isinstance(failure, NotFound) else "unavailable"
    return Unsettled(status=status, span=span, wordings=wordings)
