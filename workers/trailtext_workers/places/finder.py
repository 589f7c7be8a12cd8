"""Settles every place that a text names. Senders' texts and tools' locations both come here."""

import contextlib
from dataclasses import dataclass, replace

import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import Ambiguous, TrailtextError
from trailtext.geography.names import key_of
from trailtext.reading.place_words import fold, listed, words_in
from trailtext.records.place import Position
from trailtext.types import METRES_PER_MILE, Span
from trailtext_workers.context import Context
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.geometry.mileage import GEOD
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places import gazetteer
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.activity import CurrentFire, Threat
from trailtext_workers.places.addresses import mark_unread_address, read_addresses
from trailtext_workers.places.choice import MOST_CHOICES, Evidence, ask_which, nearest_to
from trailtext_workers.places.coverage import state_at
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

_TRAIL_TOWN_MILES = 5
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
    names.read_correction()
    names.read_fires()
    names.read_pair()
    names.read_places()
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


@dataclass
class _NameReader:
    parsed: Parsed
    outcome: Outcome

    def read_correction(self) -> None:
        """After Pasadena, TX, "no, California" and "the other Pasadena" mean its namesake."""
        parsed, places, last = (
            self.parsed,
            self.parsed.phrases.places,
            self.parsed.context.hints.place,
        )
        if parsed.asked.is_location or len(places) != 1 or not last or last.kind != "point":
            return
        [mention], sentence = places, parsed.sentence
        if mention.entries[0].kind == "state":
            is_correction = not listed("correction").isdisjoint(sentence.words)
            is_bare = last.chosen and len(mention.run) == len(sentence.words)
            others = gazetteer.lookup(key_of(last.name.partition(",")[0]))
            state = mention.entries[0].state
            others = [e for e in others if e.state == state != last.state and not e.outline]
            if others and (is_correction or is_bare):
                places[0] = replace(mention, entries=others)
        elif sentence.before(mention.run) in listed("another"):
            others = [entry for entry in mention.entries if entry.label != last.name]
            places[0] = replace(mention, entries=others or mention.entries)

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
        trail_id = next(filter(None, trail_ids), None) or self._trail_walked(
            *(mention.entries for mention in pair)
        )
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
                threat = parsed.evidence.activity.threat_to(entry)
                is_chosen = chosen.had_rivals or self._has_a_namesake_abroad(mention, entry)
                located = amended(self._moved(entry, span), chosen=is_chosen)
                found.append((threat, Settled(span, located)))
        found.sort(key=lambda one: one[0] is not Threat.SERIOUS)
        for _, settled in found:
            if all(settled.located.place.name != s.located.place.name for s in self.outcome.places):
                self.outcome.places.append(settled)

    def _has_a_namesake_abroad(self, mention: Mention, entry: Entry) -> bool:
        abroad = gazetteer.population_abroad(self.parsed.sentence.key(mention.run))
        return abroad > entry.weight and not self.parsed.evidence.is_local(entry)

    def _moved(self, entry: Entry, span: Span) -> Located:
        """By an offset such as "10 miles north of", or from a hiker's town onto their trail."""
        parsed, located = self.parsed, at_entry(self.parsed.context, entry)
        place, heading, offset = located.place, parsed.reading.heading, parsed.offset_before(span)
        if place.kind == "point" and (offset or (heading and not place.stretch)):
            trail_id = entry.trail_id or self._trail_walked([entry])
            is_walking = trail_id and (self._is_hiking(trail_id) or (heading and place.stretch))
            if trail_id and is_walking and (offset is None or offset.bearing in (None, 0, 180)):
                walk = self._walk(trail_id)
                mile = walk.trail.nearest(place.lon, place.lat)[0]
                return walk.at(mile + walk.shift(offset))
        if offset is None or offset.bearing is None or place.kind != "point":
            return with_stretch(located, heading=heading)
        lon, lat, _ = GEOD.fwd(place.lon, place.lat, offset.bearing, offset.miles * METRES_PER_MILE)
        return at_position(parsed.context, Position(lat=lat, lon=lon))

    def _trail_walked(self, *names: list[Entry]) -> str | None:
        """The conversation's trail, if it passes a place of each name. Few trails list towns."""
        context = self.parsed.context
        if trail_id := catalogue.conversations_trail_id(context):
            with contextlib.suppress(TrailtextError):
                trail = catalogue.by_id(context, trail_id)
                if all(any(_is_by(trail, entry) for entry in entries[:20]) for entries in names):
                    return trail_id
        return None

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


def _is_by(trail: Trail, entry: Entry) -> bool:
    reach_m = _TRAIL_TOWN_MILES * METRES_PER_MILE
    return not entry.outline and trail.mile_within(entry.lon, entry.lat, reach_m) is not None


def _is_a_whole_trail(located: Located) -> bool:
    return located.trail is not None and located.place.name == located.trail.name


def _spot(fire: CurrentFire) -> shapely.Point:
    return shapely.Point(fire.position.lon, fire.position.lat)


def _described(fire: CurrentFire) -> str:
    near = gazetteer.landmark_near(fire.position.lon, fire.position.lat, on_trail=False)
    where = ", ".join(filter(None, (near, state_at(_spot(fire))))) or str(fire.position)
    return f"{fire.name} ({where})"
