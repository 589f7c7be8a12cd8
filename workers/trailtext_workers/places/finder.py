"""Settles every place that a text names. Senders' texts and tools' locations both come here."""

import contextlib
from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import Ambiguous
from trailtext.reading.place_words import fold, listed, words_in
from trailtext.records.place import Position
from trailtext.types import METRES_PER_MILE, Span
from trailtext_workers.context import Context
from trailtext_workers.geometry.mileage import GEOD
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.activity import CurrentFire, Threat
from trailtext_workers.places.addresses import read_addresses
from trailtext_workers.places.choice import MOST_CHOICES, Evidence, ask_which, nearest_to
from trailtext_workers.places.coverage import state_at
from trailtext_workers.places.gazetteer import landmark_near
from trailtext_workers.places.lands import request_outlines
from trailtext_workers.places.locate import (
    amended,
    at_entry,
    at_position,
    between,
    with_stretch,
)
from trailtext_workers.places.located import Located
from trailtext_workers.places.mentions import Mention
from trailtext_workers.places.on_trail import TrailReader
from trailtext_workers.places.parsed import Asked, Outcome, Parsed, Settled, parse
from trailtext_workers.places.phrases import pair_in
from trailtext_workers.places.stretches import Walk

_DWARFS = 10
"""A fire this many times the size of its namesakes is the one that people mean."""


def find(context: Context, asked: Asked, evidence: Evidence) -> tuple[Parsed, Outcome]:
    """Positions and trail miles come first, then places with a hazard, then the rest."""
    parsed, outcome = parse(context, asked, evidence), Outcome()
    for found in parsed.reading.positions[:4]:
        located = amended(at_position(context, found.position), repair=found.repair)
        outcome.places.append(
            Settled(found.span, with_stretch(located, heading=parsed.reading.heading))
        )
    read_addresses(parsed, outcome)
    TrailReader(parsed, outcome).read()
    names = _NameReader(parsed, outcome)
    names.read_fires()
    names.read_pair()
    names.read_places()
    runs = [*parsed.phrases.unknown, *(() if outcome.places else parsed.phrases.streets)]
    outcome.unknown = sorted({*outcome.unknown, *map(parsed.sentence.span, runs)})
    # A whole trail says least about where the sender is.
    outcome.places.sort(key=lambda settled: _is_a_whole_trail(settled.located))
    return parsed, outcome


@dataclass
class _NameReader:
    parsed: Parsed
    outcome: Outcome

    def read_fires(self) -> None:
        parsed, places = self.parsed, self.parsed.phrases.places
        for mention in parsed.phrases.fires[:MOST_CHOICES]:
            span = parsed.sentence.span(mention.run)
            with self.outcome.trying(span):
                fire = self._fire_meant(mention.fires)
                self.outcome.fires.append((span, fire))
                # In "the Park Fire in California" the state only says which fire.
                state = state_at(_spot(fire))
                places[:] = [
                    m for m in places if (m.entries[0].kind, m.entries[0].state) != ("state", state)
                ]

    def read_pair(self) -> None:
        """Two places on one trail mean the trail between them, and others the ground."""
        parsed, places, sentence = self.parsed, self.parsed.phrases.places, self.parsed.sentence
        if (pair := pair_in(sentence, places)) is None:
            return
        span = sentence.span(pair[0].run)[0], sentence.span(pair[1].run)[1]
        trail_ids = set.intersection(*({entry.trail_id for entry in m.entries} for m in pair))
        trail_id = next(filter(None, trail_ids), None)
        is_driving = not listed("driving").isdisjoint(sentence.words)
        if not trail_id and any(m.entries[0].kind == "state" for m in pair):
            return
        places[:] = [mention for mention in places if mention not in pair]
        with self.outcome.trying(span):
            is_wild = any(e.kind == "landmark" for mention in pair for e in mention.entries)
            if trail_id and not is_driving and (is_wild or self._is_hiking(trail_id)):
                walk = self._walk(trail_id)
                first, last = (walk.stop(mention.entries) for mention in pair)
                if first and last:
                    self.outcome.places.append(Settled(span, walk.between(first, last)))
                    return
            first, last = (parsed.evidence.choose(m.entries, self._clues(m, pair)) for m in pair)
            ground = amended(
                between(first.entry, last.entry), chosen=first.had_rivals or last.had_rivals
            )
            self.outcome.places.append(Settled(span, ground, between=True))

    def read_places(self) -> None:
        parsed, places = self.parsed, self.parsed.phrases.places
        found: list[tuple[Threat, Settled]] = []
        for mention in places:
            span = parsed.sentence.span(mention.run)
            with self.outcome.trying(span):
                chosen = parsed.evidence.choose(mention.entries, self._clues(mention, places))
                entry = chosen.entry
                if entry.kind == "region":
                    request_outlines(parsed.context, entry)
                located = self._moved(at_entry(parsed.context, entry), span, entry.trail_id)
                threat = parsed.evidence.activity.threat_to(entry)
                found.append((threat, Settled(span, amended(located, chosen=chosen.had_rivals))))
        found.sort(key=lambda one: one[0] is not Threat.SERIOUS)
        for _, settled in found:
            if all(settled.located.place.name != s.located.place.name for s in self.outcome.places):
                self.outcome.places.append(settled)

    def _moved(self, located: Located, span: Span, trail_id: str | None) -> Located:
        """By an offset such as "10 miles north of", or from a hiker's town onto their trail."""
        parsed, place, reading = self.parsed, located.place, self.parsed.reading
        offset = parsed.offset_before(span)
        is_walking = reading.heading and trail_id and self._is_hiking(trail_id)
        if trail_id and is_walking and (offset or not place.stretch):
            walk = self._walk(trail_id)
            mile = walk.trail.nearest(place.lon, place.lat)[0]
            if offset is None or offset.bearing in (0, 180):
                return walk.at(
                    mile + (offset.miles * (-1 if offset.bearing else 1) if offset else 0)
                )
        if offset is None or place.kind != "point":
            return with_stretch(located, heading=reading.heading)
        lon, lat, _ = GEOD.fwd(place.lon, place.lat, offset.bearing, offset.miles * METRES_PER_MILE)
        return at_position(parsed.context, Position(lat=lat, lon=lon))

    def _is_hiking(self, trail_id: str) -> bool:
        """Hikers say "nobo" or "trail". Others who say "heading north" may live in a trail town."""
        typed = {word.text for word in words_in(fold(self.parsed.asked.text))}
        is_on_it = trail_id == catalogue.conversations_trail_id(self.parsed.context)
        return is_on_it or not typed.isdisjoint(listed("northbound", "southbound", "the_trail"))

    def _clues(self, mention: Mention, mentions: list[Mention]) -> list[BaseGeometry]:
        """The text's other places, where each is plainly one place."""
        clues: list[BaseGeometry] = [
            s.located.shape.centroid for s in self.outcome.places if s.located.place.kind == "point"
        ]
        clues += [_spot(fire) for _, fire in self.outcome.fires]
        for other in mentions:
            if other is not mention:
                with contextlib.suppress(Ambiguous):
                    clues.append(self.parsed.evidence.choose(other.entries).entry.shape)
        return clues

    def _fire_meant(self, fires: list[CurrentFire]) -> CurrentFire:
        if len(fires) == 1:
            return fires[0]
        evidence = self.parsed.evidence
        fires = sorted(fires, key=lambda fire: -fire.acres)
        choices = [_described(fire) for fire in fires[:MOST_CHOICES]]
        if evidence.answer in choices:
            return fires[choices.index(evidence.answer)]
        clues = [mention.entries[0].shape for mention in self.parsed.phrases.places]
        spots = [_spot(fire) for fire in fires]
        nearest = nearest_to([*clues, *evidence.anchors], spots, reach_miles=100)
        if nearest is not None:
            return fires[nearest]
        if fires[0].is_large and fires[0].acres >= _DWARFS * fires[1].acres:
            return fires[0]
        raise ask_which(f"{len(fires)} fires go by that name. Ask which.", choices, choices)

    def _walk(self, trail_id: str) -> Walk:
        parsed = self.parsed
        trail = catalogue.by_id(parsed.context, trail_id)
        return Walk(parsed.context, trail, parsed.evidence, parsed.reading.heading)


def _is_a_whole_trail(located: Located) -> bool:
    return located.trail is not None and located.place.name == located.trail.name


def _spot(fire: CurrentFire) -> shapely.Point:
    return shapely.Point(fire.position.lon, fire.position.lat)


def _described(fire: CurrentFire) -> str:
    near = landmark_near(fire.position.lon, fire.position.lat, on_trail=False)
    where = ", ".join(filter(None, (near, state_at(_spot(fire))))) or str(fire.position)
    return f"{fire.name} ({where})"
