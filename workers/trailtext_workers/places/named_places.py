"""Settles the towns, regions and landmarks that a text names, and the ways between them."""

import contextlib
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

from shapely.geometry.base import BaseGeometry

from trailtext.errors import Ambiguous, TrailtextError
from trailtext.geography.names import key_of
from trailtext.reading.place_words import any_of, fold, listed, words_in
from trailtext.records.place import Position
from trailtext.types import METRES_PER_MILE, Span
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.geometry.mileage import GEOD
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places import gazetteer
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.activity import Threat
from trailtext_workers.places.choice import MOST_CHOICES, ask_which, is_commonplace, miles_between
from trailtext_workers.places.frequencies import is_inflected
from trailtext_workers.places.lands import request_outlines
from trailtext_workers.places.locate import (
    along,
    amended,
    at_entry,
    at_position,
    between,
    with_stretch,
)
from trailtext_workers.places.located import Located
from trailtext_workers.places.mentions import SURE_ODDS, Mention
from trailtext_workers.places.parsed import Parsed, PlaceOutcome, Settled
from trailtext_workers.places.phrases import pair_in
from trailtext_workers.places.sentence import Cue, Run
from trailtext_workers.places.stretches import Walk

_TRAIL_TOWN_MILES = 5
_ONWARD_MILES = 100
_SAME_TEXT_MILES = 200
_ON_TRAIL_GAIN = 30
_VILLAGE = 500
_SMALL_TOWN = 5_000
_CITY = 50_000
_EVERYDAY_WORD = 4.0
_BRIEF_WORDS = 6


@dataclass
class PlaceReader:
    parsed: Parsed
    outcome: PlaceOutcome

    def __post_init__(self) -> None:
        self._mentions = list(self.parsed.phrases.places)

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
            is_bare = last.chosen and len(sentence.words) - len(mention.run) <= 2
            is_bare = is_bare and not any(sentence.is_request)
            others = gazetteer.lookup(key_of(last.name.partition(",")[0]))
            state = mention.entries[0].state
            others = [e for e in others if e.state == state and not e.outline]
            if others and ((is_correction and state != last.state) or is_bare):
                places[0] = replace(mention, entries=others)
        elif sentence.before(mention.run) in listed("another"):
            others = [entry for entry in mention.entries if entry.label != last.name]
            places[0] = replace(mention, entries=others or mention.entries)

    def read_pair(self) -> None:
        """Two places on one trail mean the trail between them, and others the ground."""
        parsed, places, sentence = self.parsed, self.parsed.phrases.places, self.parsed.sentence
        if (pair := pair_in(sentence, places) or self._pair_from_there()) is None:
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

    def _pair_from_there(self) -> list[Mention] | None:
        """ "There" is the place before it in the text, or else where the sender last was."""
        parsed, places, hints = self.parsed, self.parsed.phrases.places, self.parsed.context.hints
        for number, end in enumerate(places):
            if parsed.starts_from_the_last_place(parsed.sentence.span(end.run)):
                if number:
                    return [places[number - 1], end]
                if hints.place and hints.place.kind == "point" and not hints.position:
                    last, stretch = hints.place, hints.place.stretch
                    name = last.name.partition(",")[0]
                    trail_id = stretch.trail_id if stretch else None
                    name = name.removeprefix(f"{stretch.trail_name} ") if stretch else name
                    start = Entry(name, last.state, last.lat, last.lon, 1, trail_id=trail_id)
                    return [Mention(end.run, end.odds, [start]), end]
        return None

    def read_onward(self) -> None:
        """ "North of that" is the next stretch of a trail, and never the last place again."""
        sentence, last = self.parsed.sentence, self.parsed.context.hints.place
        typed = " ".join(sentence.words)
        if self.outcome.places or self.outcome.fires or last is None:
            return
        if not _onward().search(typed) or not listed("asking").isdisjoint(sentence.words[:1]):
            return
        span, stretch = sentence.span(Run(0, len(sentence.words))), last.stretch
        if stretch is None or not listed("east", "west").isdisjoint(sentence.words):
            if all(sentence.is_plain(n) for n in range(len(sentence.words))):
                self.outcome.unknown.append(span)
            return
        is_south = not listed("south").isdisjoint(sentence.words) or (
            stretch.heading == "southbound" and listed("north").isdisjoint(sentence.words)
        )
        start = stretch.from_mile if is_south else stretch.to_mile
        end = start + _ONWARD_MILES * (-1 if is_south else 1)
        with self.outcome.trying(span):
            located = along(self._walk(stretch.trail_id).trail, start, end, stretch.heading)
            self.outcome.places.append(Settled(span, located))

    def read_places(self) -> None:
        parsed, places = self.parsed, self.parsed.phrases.places
        found: list[tuple[Threat, Settled]] = []
        for mention in places:
            span = parsed.sentence.span(mention.run)
            with self.outcome.trying(span):
                chosen = parsed.evidence.choose(
                    self._weighed(mention), self._clues(mention, places)
                )
                entry = chosen.entry
                is_a_creek = self._is_of_hiking and self._is_more_likely_a_creek(mention, entry)
                is_plain = mention.is_qualified or self._is_exact(mention, entry)
                is_a_guess = chosen.had_rivals or not is_plain
                if is_a_creek or (is_a_guess and self._is_far_from_the_rest(mention, entry)):
                    self.outcome.unknown.append(span)
                    continue
                if self._is_out_of_place(mention, entry):
                    if mention.odds >= SURE_ODDS or parsed.sentence.is_asked_about(mention.run):
                        self.outcome.unknown.append(span)
                    continue
                self._confirm_if_unsupported(mention, entry)
                if entry.kind == "region":
                    request_outlines(parsed.context, entry)
                threat = parsed.evidence.activity.threat_to(entry)
                is_chosen = chosen.had_rivals or self._may_be_elsewhere(mention, entry)
                located = amended(self._moved(entry, span), chosen=is_chosen)
                found.append((threat, Settled(span, located)))
        if not parsed.reading.heading:  # Otherwise the first is where the walk starts.
            found.sort(key=lambda one: one[0] is not Threat.SERIOUS)
        for _, settled in found:
            if all(settled.located.place.name != s.located.place.name for s in self.outcome.places):
                self.outcome.places.append(settled)

    @cached_property
    def _is_of_hiking(self) -> bool:
        parsed = self.parsed
        says_so = not listed("the_trail", "hikers").isdisjoint(parsed.sentence.words)
        return bool(says_so or parsed.asked.on_foot or parsed.reading.heading)

    def _weighed(self, mention: Mention) -> list[Entry]:
        """In a text about a trail, "Islip" is the saddle, however large its namesake."""
        if not self._is_of_hiking:
            return mention.entries
        return [
            replace(entry, weight=entry.weight * _ON_TRAIL_GAIN) if entry.is_by_a_trail else entry
            for entry in mention.entries
        ]

    def _is_more_likely_a_creek(self, mention: Mention, entry: Entry) -> bool:
        """To a hiker, Eagle Creek is a creek or its trail, and not the village of that name."""
        evidence = self.parsed.evidence
        is_given = mention.is_qualified or entry.choice == evidence.answer or entry.is_by_a_trail
        is_a_village = is_commonplace(entry) and entry.weight < _SMALL_TOWN
        return is_a_village and not (is_given or evidence.activity.is_at_risk(entry))

    def _is_far_from_the_rest(self, mention: Mention, entry: Entry) -> bool:
        """In "Altadena, north of Woodbury" the second is a street, and no town in Minnesota."""
        parsed = self.parsed
        is_a_bearing = parsed.sentence.before(mention.run) in listed("of")
        clues = self._clues(mention, parsed.phrases.places)
        is_doubtful = is_a_bearing or self._is_unsupported(mention, entry)
        return is_doubtful and bool(clues) and not _is_near(entry, clues)

    def _is_out_of_place(self, mention: Mention, entry: Entry) -> bool:
        """A weak reading is no place if the rest of its text is far from it."""
        parsed = self.parsed
        if not self._is_weak(mention, entry):
            return False
        others = [m for m in parsed.phrases.places if not self._is_weak(m, m.entries[0])]
        clues = self._clues(mention, others)
        return bool(clues) and not _is_near(entry, clues)

    def _confirm_if_unsupported(self, mention: Mention, entry: Entry) -> None:
        """While part of a text is not understood, a small town with nothing for it is asked about.

        Otherwise "Tahoe Rim Trail by Spooner" would be told that Spooner, WI has no fires.
        """
        parsed, outcome = self.parsed, self.outcome
        unknown = (parsed.phrases.unknown, outcome.unknown, outcome.failures)
        is_in_doubt = any((*unknown, parsed.reading.trails, parsed.phrases.trails))
        is_in_doubt = is_in_doubt or self._may_be_no_place(mention)
        is_distinct = len(mention.run) > 1 and len(mention.entries) == 1
        is_distinct = is_distinct and not is_commonplace(entry) and not parsed.phrases.trails
        if not is_in_doubt or is_distinct or not self._is_unsupported(mention, entry):
            return
        if not _is_near(entry, self._clues(mention, parsed.phrases.places)):
            threats = parsed.evidence.activity.threats_to(mention.entries)
            by_a_fire = [e for e, threat in zip(mention.entries, threats, strict=True) if threat]
            others = [*dict.fromkeys([entry, *by_a_fire[:1], *mention.entries])][:MOST_CHOICES]
            choices, short = [e.choice for e in others], [e.label for e in others]
            raise ask_which("It is not clear that this place is meant. Ask.", choices, short)

    def _may_be_no_place(self, mention: Mention) -> bool:
        """One word that may start a longer name, as in "Angeles Crest", or that stands in a text
        with no request, as in "its Dana, are we on for tacos".
        """
        sentence, run = self.parsed.sentence, mention.run
        if len(run) > 1 or self.parsed.asked.is_location:
            return False
        word = sentence.after(run)
        goes_on = bool(word) and not (
            sentence.is_plain(run.end)
            or sentence.is_in(run.end, "parts")
            or sentence.usage(run.end).lower >= _EVERYDAY_WORD
            or is_inflected(word, sentence.language)
        )
        is_chat = len(sentence.words) > _BRIEF_WORDS and not self._is_of_hazards
        return goes_on or (is_chat and sentence.cue(run) is Cue.NONE)

    @cached_property
    def _is_of_hazards(self) -> bool:
        sentence = self.parsed.sentence
        asking = (n for n, is_request in enumerate(sentence.is_request) if is_request)
        return any(
            not sentence.is_in(n, "common") or sentence.is_in(n, "fire_after") for n in asking
        )

    def _is_unsupported(self, mention: Mention, entry: Entry) -> bool:
        """A small town that neither the text, the conversation nor a hazard points to."""
        evidence = self.parsed.evidence
        is_small = entry.kind in ("town", "feature") and entry.weight < _CITY
        is_given = mention.is_qualified or entry.choice == evidence.answer
        is_a_zip_code = self.parsed.sentence.words[mention.run.end - 1].isdigit()
        return is_small and not (is_given or is_a_zip_code or evidence.is_local(entry))

    def _is_exact(self, mention: Mention, entry: Entry) -> bool:
        """Whether the text has the entry's own name, and no misspelling or other name of it."""
        return key_of(entry.name) == self.parsed.sentence.key(mention.run)

    def _is_weak(self, mention: Mention, entry: Entry) -> bool:
        """Ordinary words, taken for a town that has no state beside it and no evidence for it."""
        sentence = self.parsed.sentence
        names = (n for n in mention.run.numbers if sentence.usage(n).is_name)
        is_exact = self._is_exact(mention, entry)
        is_ordinary = is_exact and (next(names, None) is None or mention.odds < SURE_ODDS)
        return is_ordinary and self._is_unsupported(mention, entry)

    def _may_be_elsewhere(self, mention: Mention, entry: Entry) -> bool:
        """A larger city abroad has the name, or it is a village's, whose namesakes go unlisted."""
        key = self.parsed.sentence.key(mention.run)
        is_a_village = (
            entry.kind == "town"
            and entry.weight < _VILLAGE
            and self._is_exact(mention, entry)
            and len(mention.run) == 1
        )
        is_doubtful = is_a_village or gazetteer.population_abroad(key) > entry.weight
        if not is_doubtful or self.parsed.evidence.is_local(entry):
            return False
        return not _is_near(entry, self._clues(mention, self.parsed.phrases.places))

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
        return is_on_it or not typed.isdisjoint(
            listed("northbound", "southbound", "the_trail", "hikers")
        )

    def _clues(self, mention: Mention, mentions: list[Mention]) -> list[BaseGeometry]:
        """The text's other places, where each is plainly one place."""
        clues: list[BaseGeometry] = [
            s.located.shape.centroid for s in self.outcome.places if s.located.place.kind == "point"
        ]
        clues += [fire.spot for _, fire in self.outcome.fires]
        others = (self._alone.get(other.run) for other in mentions if other is not mention)
        return clues + [shape for shape in others if shape]

    @cached_property
    def _alone(self) -> dict[Run, BaseGeometry]:
        """What each name would mean if the text held no other."""
        shapes = {}
        for mention in self._mentions:
            with contextlib.suppress(Ambiguous):
                shapes[mention.run] = self.parsed.evidence.choose(mention.entries).entry.shape
        return shapes

    def _walk(self, trail_id: str) -> Walk:
        parsed = self.parsed
        trail = catalogue.by_id(parsed.context, trail_id)
        return Walk(parsed.context, trail, parsed.evidence, parsed.reading.heading)


@cache
def _onward() -> re.Pattern[str]:
    way, there = any_of("north", "south", "east", "west"), any_of("there")
    return re.compile(
        rf"(?:{way} {any_of('of')}|{any_of('beyond')}) {there}$|{any_of('further')} {way}"
        rf"|{any_of('further')}$"
    )


def _is_near(entry: Entry, clues: list[BaseGeometry]) -> bool:
    return any(miles_between(clue, [entry.shape])[0] <= _SAME_TEXT_MILES for clue in clues)


def _is_by(trail: Trail, entry: Entry) -> bool:
    reach_m = _TRAIL_TOWN_MILES * METRES_PER_MILE
    return not entry.outline and trail.mile_within(entry.lon, entry.lat, reach_m) is not None
