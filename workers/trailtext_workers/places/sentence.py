"""A text as a row of words, and what the words around a span say about its being a place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from trailtext.geography.names import SHORT_FORMS, STATE_WORDS, key_of_words
from trailtext.locales import ENGLISH
from trailtext.reading.location import LocationReading
from trailtext.reading.place_words import fold, listed, words_in
from trailtext.types import Language, Span
from trailtext_workers.places import frequencies

_BREAK = re.compile(r"[,;:?!\n()/]|\.\s|\.$|\s-|-\s")
_LONGEST_CUE = 3
_EVERYDAY_WORD = 4.3


class Cue(Enum):
    """What stands before a name. The value is added to its odds, as a power of ten."""

    NEAR = 3.0
    INSIDE = 2.2
    TOWARD = 1.2
    NONE = 0.0


@dataclass(frozen=True)
class Run:
    """Words `first` up to but not including `end`."""

    first: int
    end: int

    def __len__(self) -> int:
        return self.end - self.first

    @property
    def numbers(self) -> range:
        return range(self.first, self.end)


class Sentence:
    def __init__(self, text: str, reading: LocationReading, understood: Sequence[Span]) -> None:
        """`understood` words are a request's."""
        self.text, self.reading = text, reading
        self.tokens = reading.words
        self.words = [token.text for token in self.tokens]
        self.is_request = [_within(token.start, understood) for token in self.tokens]
        self._folded = fold(text)
        leads = (*reading.addresses, *(offset.span for offset in reading.offsets))
        self._led = {next((w.start for w in self.tokens if w.start >= end), -1) for _, end in leads}
        """Where the words start that follow a street address, or "10 miles north of"."""

    @cached_property
    def language(self) -> Language:
        return frequencies.language_of(self.words)

    @cached_property
    def joined(self) -> list[bool]:
        """For each word, whether it follows the one before with nothing to part them."""
        joined = [False]
        for number in range(1, len(self.tokens)):
            gap, last = self.gap_before(number), self.words[number - 1]
            if last in SHORT_FORMS or len(last) == 1:
                gap = gap.removeprefix(".")
            joined.append(not _BREAK.search(gap) and not words_in(gap))
        return [*joined, False]

    def gap_before(self, number: int) -> str:
        start = self.tokens[number - 1].end if number else 0
        return self._folded[start : self.tokens[number].start]

    def span(self, run: Run) -> Span:
        return self.tokens[run.first].start, self.tokens[run.end - 1].end

    def typed(self, run: Run) -> str:
        return self.text[slice(*self.span(run))]

    def key(self, run: Run) -> str:
        return key_of_words(self.words[run.first : run.end])

    def runs_from(self, first: int, longest: int) -> list[Run]:
        end = first + 1
        while end - first < longest and self.joined[end]:
            end += 1
        return [Run(first, stop) for stop in range(first + 1, end + 1)]

    def before(self, run: Run) -> str:
        return self.words[run.first - 1] if self.joined[run.first] else ""

    def after(self, run: Run) -> str:
        return self.words[run.end] if self.joined[run.end] else ""

    def is_in(self, number: int, *names: str) -> bool:
        word = self.words[number]
        return word in listed(*names) or SHORT_FORMS.get(word, "").split(" ")[-1] in listed(*names)

    def is_plain(self, number: int) -> bool:
        """Whether it is a word that makes a sentence or a request, and no name by itself."""
        is_small = self.words[number] in listed("common", "determiners", "inside", "toward", "near")
        return is_small or self.is_request[number]

    def usage(self, number: int) -> frequencies.WordUsage:
        return frequencies.usage(self.words[number], self.language)

    def follows(self, run: Run, *names: str) -> bool:
        """Whether an entry of these lists stands right before it."""
        first = run.first
        while self.joined[first] and run.first - first < _LONGEST_CUE:
            first -= 1
            if " ".join(self.words[first : run.first]) in listed(*names):
                return True
        return False

    def precedes(self, run: Run, *names: str) -> bool:
        """Whether an entry of these lists stands right after it."""
        after = self.runs_from(run.end, _LONGEST_CUE) if self.joined[run.end] else []
        return any(" ".join(self.words[r.first : r.end]) in listed(*names) for r in after)

    def with_article(self, run: Run) -> Run:
        return Run(run.first - 1, run.end) if self.before(run) in listed("articles") else run

    def cue(self, run: Run) -> Cue:
        run = self.with_article(run)
        if self.follows(run, "near") or self.tokens[run.first].start in self._led:
            return Cue.NEAR
        if self.follows(run, "inside") or self._starts_a_route(run):
            return Cue.INSIDE
        if self.before(run) in listed("asking"):
            # "Is orange ok" asks about a place, and "the sky is orange" does not.
            verb = Run(run.first - 1, run.first)
            has_a_subject = self.before(verb) and not self.is_plain(verb.first - 1)
            if has_a_subject and self.after(run) in ("", *listed("and")):
                return Cue.NONE
        return Cue.TOWARD if self.follows(run, "toward") else Cue.NONE

    def _starts_a_route(self, run: Run) -> bool:
        """As in "from Bend down to Eugene"."""
        link = self.words[run.end : run.end + _LONGEST_CUE + 1]
        return self.before(run) in listed("from") and not listed("to").isdisjoint(link)

    def is_asked_about(self, run: Run) -> bool:
        """As in "mom is in Liberty" and "is Paradise ok". It is never passed over in silence."""
        is_cued = self.cue(run).value >= Cue.INSIDE.value and self.with_article(run) == run
        return is_cued or self.is_the_subject(run)

    def is_the_subject(self, run: Run) -> bool:
        return self.before(run) in listed("asking") and self.cue(run) is Cue.TOWARD

    def stands_out(self, run: Run) -> bool:
        """Whether the text's other words are all everyday ones, so that it is the subject."""
        return self._telling.issubset(run.numbers) and self.with_article(run) == run

    def is_beside_a_request(self, run: Run) -> bool:
        """As in "malibu fire" and "weather bend"."""
        beside = [run.first - 1] * self.joined[run.first] + [run.end] * self.joined[run.end]
        return any(self.is_request[n] or self.is_in(n, "fire_after") for n in beside)

    def follows_a_request(self, run: Run) -> bool:
        """With one small word between, as in "fires on the ridge"."""
        link = self.with_article(run).first - 1
        is_linked = link > 0 and self.joined[link] and self.cue(run) is not Cue.NONE
        return is_linked and self.is_request[link - 1]

    def is_alone(self, run: Run) -> bool:
        """Whether the text holds nothing else but a request and small words such as "the"."""
        others = (n for n in range(len(self.words)) if n not in run.numbers)
        return all(
            self.is_request[n] or self.is_in(n, "articles", "inside", "near") for n in others
        )

    def fills_its_clause(self, run: Run) -> bool:
        return not (self.joined[run.first] or self.joined[run.end])

    def is_capitalised(self, run: Run) -> bool:
        """In the middle of a sentence, by a sender who does not capitalise everything."""
        typed = self.typed(run)
        return self.joined[run.first] and typed[0].isupper() and self._has_lower_case

    def state_after(self, run: Run) -> tuple[str, Run] | None:
        """The state that follows, unless its code is a word, as in "Portland in danger"."""
        first = run.end
        if first == len(self.words) or self.gap_before(first).strip(" ,.(-"):
            return None
        for state in reversed(self.runs_from(first, 3)):
            if (code := STATE_WORDS.get(" ".join(self.words[first : state.end]))) is None:
                continue
            if not self.is_a_word(state):
                return code, state
            # No Spanish article stands before an English request, as in "hammond la fires".
            is_last = not self.joined[state.end] or (
                self.is_in(first, "articles")
                and self.is_request[state.end]
                and frequencies.language_of([self.words[state.end]]) == ENGLISH
            )
            is_open = self.words[first] in listed("inside", "toward", "articles") and not is_last
            is_or = self.words[first] in listed("and") and not is_last
            if not is_open or (is_or and self.is_plain(state.end)):
                return None if self.before(run) in listed("is") else (code, state)
        return None

    def is_a_word(self, state: Run) -> bool:
        """Whether a state's code is also an everyday word, as typed."""
        typed = self.typed(state)
        # People write the word "OK" in capitals too.
        opens_a_clause = self.joined[state.end] and not self.joined[state.first]
        is_a_question = opens_a_clause and self.is_in(state.first, "closing")
        is_a_question = is_a_question and not (state.first and "," in self.gap_before(state.first))
        if len(state) > 1 or (typed.isupper() and not self.text.isupper() and not is_a_question):
            return False
        if self.precedes(state, "of"):
            return True  # "Bc of the wind"
        is_short_form = self.key(state) != typed.lower() and self.joined[state.end]
        return self.is_plain(state.first) or is_short_form or typed.lower() in ("wash", "ma", "co")

    def reads_as_a_word(self, state: Run) -> bool:
        """Whether the code makes sense as a word where it stands, as "id" does not at the end."""
        goes_on = self.joined[state.end] and not self.is_request[state.end]
        is_set_off = "," in self.gap_before(state.first)
        is_natural = goes_on or self.is_in(state.first, "closing")
        return self.is_a_word(state) and is_natural and not is_set_off

    def is_a_person(self, run: Run) -> bool:
        is_an_owner = self._folded[slice(*self.span(run))].endswith("'s")
        given = Run(run.first - 1, run.first)
        is_a_surname = (
            self.joined[run.first]
            and self.follows(given, "people")
            and self.is_capitalised(given)
            and self.is_capitalised(run)
        )
        is_at_home = is_an_owner and self.precedes(run, "homes")
        return self.follows(run, "people") or is_a_surname or is_at_home

    @cached_property
    def _telling(self) -> set[int]:
        numbers = (n for n in range(len(self.words)) if not self.is_plain(n))
        return {n for n in numbers if self.usage(n).lower < _EVERYDAY_WORD}

    @cached_property
    def _has_lower_case(self) -> bool:
        return any(self.text[token.start].islower() for token in self.tokens)


def _within(position: int, spans: Sequence[Span]) -> bool:
    return any(start <= position < end for start, end in spans)
