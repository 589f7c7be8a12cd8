"""Finds the names in a text by looking its spans up, and weighs each against ordinary speech.

A span's odds of being a place are a power of ten: how often a place of its size would be named,
less how often its words mean something else, plus what the words around it suggest.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from trailtext.geography.names import STATE_WORDS, key_of
from trailtext.reading.place_words import listed
from trailtext.records.place import Position
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places import frequencies, gazetteer
from trailtext_workers.places.activity import CurrentFire, Threat
from trailtext_workers.places.guesses import (
    LONGEST_GUESS,
    RARE_WORD,
    changes_only_rare_words,
    looks_like_a_name,
)
from trailtext_workers.places.names import Names
from trailtext_workers.places.sentence import Cue, Run, Sentence

SURE_ODDS = 1.5
NOTABLE = 10_000

_LONGEST_NAME = 8
_LONG_TEXT_WORDS = 80
"""After these, only shorter names are looked for, which halves the work."""
_MOST_CANDIDATES, _MOST_WORDS = 30, 340
"""The rest of a text with more is not looked up, and is said to be unchecked. Real words do not
come that many to a message."""
_MOST_GUESSES = 16
"""Looking in GNIS or for a misspelling costs a hundred times an exact lookup."""
_ZIPF_PER_HEAD = -1.7
"""Seattle has 10^5.9 people and a Zipf frequency near 4.2."""
_SHORT_WORD = 6
_EVERYDAY_WORD = 4.0
_VERY_COMMON_WORD = 4.8
_BESIDE_DEGREES = 0.5
_VILLAGE = 1_000
_SMALL_CITY = 5_000
_LARGE_CITY = 50_000
_DOUBTFUL_ODDS = -1.0
_ODDS = {
    "state": 3.5,
    "alone": 2.5,
    "fire": 2.5,
    "told": 2.0,
    "capital": 1.2,
    "beside": 1.0,
    "local": 1.0,
    "bare word": -0.8,
    "misspelt": -0.5,
    "article": -2.0,
}


@dataclass(frozen=True)
class Mention:
    run: Run
    odds: float
    entries: list[Entry] = field(default_factory=list)
    fires: list[CurrentFire] = field(default_factory=list)
    """With neither entries nor fires, it may be a name that is not known."""
    is_qualified: bool = False
    """The text says where it is, by a state, a larger place or a trail."""


@dataclass
class Scanner:
    sentence: Sentence
    names: Names
    told: Sequence[str]
    """The fires that the sender was last told of."""
    is_location: bool
    """The text is a tool's location, so it is surely a place unless it says "fire"."""
    about_fires: bool = False
    on_foot: bool = False
    guesses: int = 0

    def scan(self) -> list[Mention]:
        """In the order written. A longer name wins over those inside it."""
        candidates: list[Mention] = []
        for first in range(len(self.sentence.words)):
            longest = _LONGEST_NAME if first < _LONG_TEXT_WORDS else LONGEST_GUESS
            weighed = map(self._weigh, self.sentence.runs_from(first, longest))
            candidates += [m for m in weighed if m and m.odds >= _DOUBTFUL_ODDS]
            if len(candidates) > _MOST_CANDIDATES or first > _MOST_WORDS:
                last = len(self.sentence.words)
                candidates.append(Mention(Run(last - 1, last), 0))
                break
        candidates.sort(key=lambda m: (m.odds < 0, -len(m.run), -self._rank(m)))
        used: set[int] = set()
        found = []
        for mention in candidates:
            if used.isdisjoint(mention.run.numbers) and not self._straddles(mention, candidates):
                used.update(mention.run.numbers)
                found.append(mention if mention.odds >= 0 else Mention(mention.run, mention.odds))
        return sorted(found, key=lambda mention: mention.run.first)

    def _straddles(self, mention: Mention, candidates: list[Mention]) -> bool:
        """In "Silver Lake Los Angeles", Lake Los Angeles lies across a place and its city."""
        run = mention.run
        return len(run) > 1 and any(
            other.run.first < run.first < other.run.end < run.end
            and self._is_qualified(other.run, other.entries)
            for other in candidates
        )

    def _rank(self, mention: Mention) -> float:
        """ "La Pine level 3" is about the La Pine that is burning, and not Pine Level."""
        is_local = len(mention.run) > 1 and any(
            map(self.names.evidence.is_local, mention.entries[:1])
        )
        return mention.odds + _ODDS["state"] * is_local

    def _weigh(self, run: Run) -> Mention | None:
        sentence, key = self.sentence, self.sentence.key(run)
        is_past_guessing = self.guesses >= _MOST_GUESSES and run.first >= _LONG_TEXT_WORDS
        if len(run) > (1 if is_past_guessing else LONGEST_GUESS) and not self.names.knows(key):
            return None
        if key in listed("vague"):
            return Mention(run, 0)
        if all(map(sentence.is_plain, run.numbers)) or len(sentence.typed(run)) <= 2:
            return self._short(run, key)
        if self.is_location and self._says_fire(run):
            # "Shelly Fire" is never the town of Shelly, even once the fire is out.
            fire = self._fire(run, key)
            return (
                replace(fire, odds=SURE_ODDS)
                if fire
                else Mention(run, 0)
                if len(run) == 1 or self.names.exact(key)
                else None
            )
        place, fire = self._place(run, key), None if self.is_location else self._fire(run, key)
        if place and place.entries and self._is_a_kind_of_place(place):
            return fire if self._says_fire(run) or (fire and self._is_told(key)) else None
        if not (place and fire) or fire.odds < 0:
            return place or fire
        # "The Shelly fire" is the fire, but "Pasadena fire" is not a small one far from Pasadena.
        says_fire = self._says_fire(run)
        is_known = any(f.is_large or f.name in self.told for f in fire.fires)
        is_known = is_known or (len(run) > 1 and all(e.weight < _VILLAGE for e in place.entries))
        is_notable = (
            max(entry.weight for entry in place.entries) >= _SMALL_CITY if place.entries else False
        )
        is_near = sentence.cue(run) is Cue.NEAR and not sentence.follows(run, "new_subject")
        if self.about_fires and not (sentence.state_after(run) or is_near):
            return fire
        if says_fire:
            is_known = is_known or self._is_named_for(fire, place)
            return fire if is_known or not is_notable else place
        if sentence.state_after(run):
            return place
        if any(map(self.names.evidence.is_local, place.entries)):
            return place
        is_somewhere = is_notable and sentence.cue(run).value >= Cue.INSIDE.value
        return fire if is_known and not is_somewhere else place

    def _is_named_for(self, fire: Mention, place: Mention) -> bool:
        """Whether it burns beside one of the towns of its name, and nothing worse by another."""
        if not any(_is_beside(entry, fire.fires[0].position) for entry in place.entries):
            return False
        return Threat.SERIOUS not in self.names.evidence.activity.threats_to(place.entries)

    def _is_a_kind_of_place(self, mention: Mention) -> bool:
        """ "The canyon", "Hells Canyon" and "en el campo" are not towns in Texas."""
        sentence, run = self.sentence, mention.run
        noun = Run(run.end - 1, run.end)
        if len(run) > 2 or not sentence.is_in(noun.first, "features", "prefixes", "grounds"):
            return False
        if len(run) == 2:
            is_described = sentence.is_in(run.first, "articles")
            is_described = is_described and not sentence.is_capitalised(noun)
        else:
            is_led = sentence.joined[run.first] and not sentence.is_plain(run.first - 1)
            is_described = is_led or sentence.with_article(run) != run
        is_known = any(
            entry.kind == "region" or (len(run) == 2 and entry.weight >= _LARGE_CITY)
            for entry in mention.entries
        )
        is_local = len(run) == 2 and any(map(self.names.evidence.is_local, mention.entries))
        return is_described and not (is_known or is_local or sentence.state_after(run))

    def _short(self, run: Run, key: str) -> Mention | None:
        """A code or plain words are a place only with good reason: "in WA", "Show Low, AZ"."""
        sentence = self.sentence
        entries = self.names.exact(key if len(run) > 1 else sentence.words[run.first])
        if not entries:
            return None
        if (
            (state := sentence.state_after(run))
            and not sentence.is_a_word(state[1])
            and len(key) > 2
        ):
            return (
                Mention(run, SURE_ODDS, entries) if state[0] in {e.state for e in entries} else None
            )
        is_cued = sentence.cue(run).value >= Cue.INSIDE.value or self._ends_a_list(run)
        if len(run) > 1:
            is_meant = is_cued or len(run) == len(sentence.words)
            return (
                Mention(run, 0, entries)
                if is_meant and sentence.words[run.first] != "the"
                else None
            )
        if len(sentence.words[run.first]) > 2:
            return None
        # LA is the city far more often than it is Louisiana.
        entries = [entry for entry in entries if entry.kind != "state"] or entries
        is_last = not sentence.joined[run.end] or sentence.is_plain(run.end)
        if not sentence.is_a_word(run):
            # In "is it bc of the fire" it is no province.
            is_beside = sentence.is_beside_a_request(run) and not sentence.precedes(run, "of")
            is_meant = is_cued or sentence.is_alone(run) or is_beside
            is_an_end = sentence.cue(run) is Cue.TOWARD or sentence.precedes(run, "to")
            is_meant = is_meant or (entries[0].kind != "state" and is_an_end)
            return Mention(run, 0, entries) if is_meant and is_last else None
        if entries[0].kind != "state":
            is_meant = (sentence.language == "en" and is_last) or len(sentence.words) == 1
        else:
            is_meant = sentence.before(run) == "in" and not sentence.joined[run.end]
            is_meant = is_meant and sentence.words[run.first] in listed("and")
        return Mention(run, 0, entries) if is_meant else None

    def _ends_a_list(self, run: Run) -> bool:
        """As in "Oregon or WA"."""
        sentence = self.sentence
        if len(run) > 1 or run.first < 2 or sentence.before(run) not in listed("and"):
            return False
        return sentence.words[run.first - 2] in STATE_WORDS

    def _place(self, run: Run, key: str) -> Mention | None:
        sentence, names = self.sentence, self.names
        entries, penalty = names.exact(key) or names.translated(key), 0.0
        if not entries and len(run) > 1 and gazetteer.population_abroad(key):
            return Mention(run, SURE_ODDS)
        if key.isdigit():
            return Mention(run, SURE_ODDS, entries) if entries else None
        is_cued = sentence.cue(run) is not Cue.NONE or sentence.state_after(run) or self.is_location
        is_named = entries and is_cued
        if self.guesses < _MOST_GUESSES and (is_named or looks_like_a_name(sentence, run)):
            self.guesses += 1
            if is_named:
                names.request_features(entries)
            entries = names.with_features(key, entries)
            if not entries and len(key) > 3:
                state = sentence.state_after(run)
                entries, penalty = names.misspelt(key, state[0] if state else ""), _ODDS["misspelt"]
                entries = [
                    e for e in entries if changes_only_rare_words(sentence, names.evidence, run, e)
                ]
                if len(run) == 1 and frequencies.is_mistyped_word(key):
                    penalty -= Cue.NEAR.value
        if not entries:
            return None
        largest = max(entry.weight for entry in entries)
        odds = math.log10(largest) + _ZIPF_PER_HEAD + penalty + self._context(run)
        if len(run) > 1 and odds < SURE_ODDS and self._is_qualified(run, entries):
            odds += _ODDS["state"]
        state = sentence.state_after(run)
        if state and state[0] in {entry.state for entry in entries}:
            odds += _ODDS["beside" if sentence.reads_as_a_word(state[1]) else "state"]
            if not sentence.is_plain(state[1].first):
                odds = max(odds, 0)
        elif gazetteer.population_abroad(key) > (150 if largest >= NOTABLE else 30) * largest:
            entries = [entry for entry in entries if names.evidence.is_local(entry)]
        if _DOUBTFUL_ODDS - len(run) < odds < SURE_ODDS and any(
            map(names.evidence.is_local, entries[:8])
        ):
            odds += _ODDS["local"] * min(len(run), 2)
        elif self.on_foot and run.first == 0 and any(e.is_by_a_trail for e in entries):
            odds += Cue.INSIDE.value  # Hikers start a text with where they are.
        has_article = sentence.with_article(run) != run and not self.is_location
        if has_article and all(e.kind in ("town", "stop", "feature") for e in entries):
            is_ordinary = not any(sentence.usage(number).is_name for number in run.numbers)
            is_ordinary = is_ordinary and (len(run) == 1 or not names.evidence.is_local(entries[0]))
            odds += _ODDS["article"] * (is_ordinary and (len(run) == 1 or largest < _LARGE_CITY))
        if has_article and odds >= 0 and self._is_no_towns_name(run, entries):
            return Mention(run, 0 if sentence.cue(run).value else _DOUBTFUL_ODDS)
        is_nothing_else = max(sentence.usage(run.first)) <= frequencies.RARE and not penalty
        if is_nothing_else and len(key) > _SHORT_WORD and not sentence.is_a_person(run):
            odds = max(odds, 0)
        is_the_subject = sentence.is_the_subject(run) and sentence.stands_out(run)
        if is_the_subject and sentence.usage(run.first).lower < _VERY_COMMON_WORD:
            # "Is Bow under an order" is not about the last place, whatever else it may mean.
            odds = max(odds, _DOUBTFUL_ODDS)
        return Mention(run, odds, entries)

    def _is_no_towns_name(self, run: Run, entries: list[Entry]) -> bool:
        """ "The Deschutes" is a river and "the Grapevine" a road, unlike in "the Bend area"."""
        sentence = self.sentence
        if len(run) > 1 or sentence.before(run) != "the" or sentence.state_after(run):
            return False
        if all(entry.kind == "county" for entry in entries):
            return True
        goes_on = sentence.joined[run.end] and not sentence.is_in(
            run.end, "inside", "toward", "near"
        )
        is_local = any(map(self.names.evidence.is_local, entries[:8]))
        is_a_kind = sentence.is_in(run.first, "features", "grounds")
        return not (goes_on or is_local or is_a_kind) and all(
            entry.kind == "town" for entry in entries
        )

    def _is_qualified(self, run: Run, entries: list[Entry]) -> bool:
        """Whether a nearby place's name follows, as in "North Rim, Grand Canyon"."""
        sentence = self.sentence
        following = sentence.runs_from(run.end, 3) if run.end < len(sentence.words) else []
        return any(
            _is_beside(entry, other)
            for after in following
            for other in self.names.exact(sentence.key(after))
            for entry in entries
        )

    def _fire(self, run: Run, key: str) -> Mention | None:
        by_key, says_fire = self.names.evidence.activity.fires_by_key, self._says_fire(run)
        fires = by_key.get(key)
        if not fires and (partly := self.names.evidence.activity.fires_by_part.get(key)):
            is_a_town = any(entry.weight >= _SMALL_CITY for entry in self.names.exact(key))
            is_meant = (says_fire or self.about_fires) and not is_a_town
            fires = [f for f in partly if is_meant and f.is_large] + [
                f for f in partly if f.name in self.told and (says_fire or not is_a_town)
            ]
            fires = list({fire.id: fire for fire in fires}.values())
        if not fires and says_fire and (len(run) > 1 or self.sentence.usage(run.first).is_name):
            fires = self.names.misspelt_fires(key)
        if not fires or key in listed("kinds"):
            return None
        odds = max(fire.prominence for fire in fires) + self._context(run)
        is_told = self._is_told(key)
        odds += _ODDS["told"] * is_told
        if says_fire:
            return Mention(run, odds + _ODDS["fire"], fires=fires)
        # Fires are named for any word, so a bare ordinary one needs much more to be a fire.
        is_ordinary = len(run) == 1 and not self.sentence.usage(run.first).is_name
        is_everyday = self.sentence.usage(run.first).lower >= _EVERYDAY_WORD
        is_somewhere = self.sentence.cue(run).value >= Cue.INSIDE.value
        if is_ordinary and is_everyday and (is_somewhere or not is_told):
            return None
        return (
            Mention(run, odds - 2 * is_ordinary, fires=fires) if odds >= 2 * is_ordinary else None
        )

    def _is_told(self, key: str) -> bool:
        return self.about_fires or any(key in key_of(name) for name in self.told)

    def _says_fire(self, run: Run) -> bool:
        sentence = self.sentence
        return sentence.after(run) in listed("fire_after") or sentence.follows(run, "fire_before")

    def _context(self, run: Run) -> float:
        """All of a span's odds but the size of what it names."""
        sentence = self.sentence
        words = sentence.words[run.first : run.end]
        is_ordinary = not any(sentence.usage(number).is_name for number in run.numbers)
        odds = -frequencies.commonness(words, sentence.language)
        is_owned = sentence.before(run) in listed("determiners") and is_ordinary and len(run) == 1
        is_owned = is_owned and sentence.usage(run.first).lower >= RARE_WORD
        if not self.is_location and (is_owned or (len(run) == 1 and sentence.is_a_person(run))):
            # "My mom Altadena" gives a place, and "my daughter Madison" a person.
            return odds - 4 if is_owned or sentence.usage(run.first).capital > 2.5 else odds
        is_the_topic = run.first == 0 and any(sentence.is_request) and sentence.stands_out(run)
        signs = [
            sentence.cue(run).value,
            _ODDS["beside"] * sentence.is_beside_a_request(run),
            Cue.INSIDE.value * (len(run) > 1 and (is_the_topic or sentence.fills_its_clause(run))),
            Cue.INSIDE.value * (sentence.cue(run) is Cue.TOWARD and sentence.stands_out(run)),
            _ODDS["alone"] * (1 + self.is_location) * sentence.is_alone(run),
        ]
        odds += max(signs) + _ODDS["capital"] * sentence.is_capitalised(run)
        is_shaped = len(run) > 1 and sentence.is_in(run.end - 1, "features")
        is_bare = is_ordinary and not (is_shaped or any(signs))
        return odds + _ODDS["bare word"] * is_bare + self.is_location


def _is_beside(entry: Entry, other: Entry | Position) -> bool:
    return abs(entry.lat - other.lat) + abs(entry.lon - other.lon) < _BESIDE_DEGREES
