"""The words that no list knows and that may still name a place.

While there are any, a remembered place never stands in for the one that the text means.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from trailtext.reading.miles import SERVICE_NUMBERS
from trailtext.reading.place_words import listed
from trailtext_workers.places import frequencies
from trailtext_workers.places.sentence import Cue, Run, Sentence

_LONGEST_UNKNOWN = 3
_LONGEST_DESCRIPTION = 5
_UNCOMMON_WORD = 3.5
_EVERYDAY_WORD = 4.2
_FAMILIAR_WORD = 2.9
_MOSTLY_A_NAME = 0.8
"""Words that often start a sentence, such as "nope", are capitalised less often than this."""


@dataclass
class Leftovers:
    unknown: list[Run] = field(default_factory=list)
    doubtful: list[Run] = field(default_factory=list)
    """They count only if the text names nothing else."""
    streets: list[Run] = field(default_factory=list)


def read_leftovers(sentence: Sentence, used: set[int]) -> Leftovers:
    """`used` are the numbers of the words that are accounted for."""
    left = Leftovers()
    for run in _unused(sentence, used):
        cue, word = sentence.cue(run), sentence.words[run.first]
        is_placed = cue is not Cue.NONE or sentence.is_beside_a_request(run)
        is_owned = sentence.before(run) in listed("determiners")
        is_definite = sentence.with_article(run) != run
        names = [n for n in run.numbers if _may_be_a_name(sentence, n, cue)]
        named = Run(names[0], names[-1] + 1) if names else None
        shaped = _shaped(sentence, run)
        is_fire = sentence.after(run) in listed("fire_after")
        is_fire = is_fire and len(run) <= 2 and not sentence.is_in(run.end - 1, "kinds")
        is_street = any(sentence.is_in(n, "streets") for n in run.numbers[1:])
        is_street = is_street or (len(run) > 1 and word in listed("street_first"))
        if is_street or word in listed("roads"):
            if cue is not Cue.NONE or names or word.isdigit():
                left.streets.append(run)
        elif shaped and (named or not is_owned):
            is_placed = is_placed or sentence.cue(shaped) is not Cue.NONE
            if named or is_placed:
                left.unknown.append(shaped)
            elif not (is_definite or sentence.is_in(shaped.first, "features")):
                left.doubtful.append(shaped)
        elif named and is_placed:
            (left.doubtful if _may_be_slang(sentence, named) else left.unknown).append(named)
        elif is_fire and is_definite:
            left.unknown.append(run)
        elif is_fire and not is_owned and sentence.usage(run.end - 1).lower < _EVERYDAY_WORD:
            left.doubtful.append(run)
        elif named:
            if not all(_is_only_a_word(sentence, number) for number in names):
                left.doubtful.append(named)
        elif not is_owned and (
            _is_named_by_its_frame(sentence, run)
            or (not is_definite and _is_cued_word(sentence, run, cue))
        ):
            left.doubtful.append(run)
    left.doubtful += _described(sentence)
    return left


def _unused(sentence: Sentence, used: set[int]) -> Iterator[Run]:
    def is_free(number: int) -> bool:
        return number not in used and not sentence.is_plain(number)

    end = 0
    for first in range(len(sentence.words)):
        if first >= end and is_free(first):
            end = first + 1
            while end - first < _LONGEST_UNKNOWN and sentence.joined[end] and is_free(end):
                end += 1
            yield Run(first, end)


def _shaped(sentence: Sentence, run: Run) -> Run | None:
    """The part that is built as names are: "Quartz Valley", "Mount Daniel" or "East Bay"."""
    if sentence.before(run) in listed("north", "south", "east", "west"):
        run = Run(run.first - 1, run.end)
    if ends := [n for n in run.numbers[1:] if sentence.is_in(n, "features", "grounds")]:
        return Run(run.first, ends[-1] + 1)
    is_led = sentence.is_in(run.first, "prefixes") and not sentence.is_in(run.first, "kinds")
    return run if is_led and len(run) > 1 else None


def _described(sentence: Sentence) -> Iterator[Run]:
    """A new subject with no name: "what about my brothers ranch", or "how about the coast"."""
    for first, word in enumerate(sentence.words):
        if sentence.follows(Run(first, first + 1), "new_subject"):
            run = sentence.runs_from(first, _LONGEST_DESCRIPTION)[-1]
            owners = {sentence.words[n].removesuffix("s") for n in run.numbers} & listed("people")
            is_ground = any(sentence.is_in(n, "features", "grounds") for n in run.numbers)
            is_home = any(sentence.is_in(n, "homes") for n in run.numbers)
            is_ground = is_ground and not any(sentence.is_request[first : run.end])
            if is_ground or (owners and (is_home or word in listed("where"))):
                yield run


def _may_be_a_name(sentence: Sentence, number: int, cue: Cue) -> bool:
    word, run = sentence.words[number], Run(number, number + 1)
    if not word.isalpha():
        return sum(map(str.isdigit, word)) >= 3 and word not in SERVICE_NUMBERS
    usage = sentence.usage(number)
    if len(word) < 3 or sentence.is_a_person(run):
        return False
    if not usage.is_name:
        return sentence.is_capitalised(run) and cue is not Cue.NONE
    is_slip = usage.capital <= frequencies.RARE and frequencies.is_mistyped_word(word)
    is_asked_about = cue is Cue.TOWARD and sentence.stands_out(run)
    return not is_slip or cue.value >= Cue.INSIDE.value or is_asked_about


def _may_be_slang(sentence: Sentence, run: Run) -> bool:
    """Beside a sure place, a word that people do write needs "in" or "near" to be another."""
    if len(run) > 1 or sentence.is_capitalised(run) or sentence.cue(run).value >= Cue.INSIDE.value:
        return False
    is_short = len(sentence.words[run.first]) <= 3 and sentence.words[run.first].isalpha()
    return is_short or _is_only_a_word(sentence, run.first)


def _is_only_a_word(sentence: Sentence, number: int) -> bool:
    """Whether a rare or often capitalised word is, for all that, no name: "airlifted", "nope"."""
    run, usage = Run(number, number + 1), sentence.usage(number)
    if sentence.is_capitalised(run):
        return False
    return (
        sentence.before(run) in listed("determiners")
        or (usage.lower >= _FAMILIAR_WORD and usage.capital < usage.lower + _MOSTLY_A_NAME)
        or frequencies.is_inflected(sentence.words[number], sentence.language)
    )


def _is_named_by_its_frame(sentence: Sentence, run: Run) -> bool:
    """Ordinary words are a name in "vivo en el sereno" and "is big pines burning"."""
    if sentence.follows(sentence.with_article(run), "living_in"):
        return not sentence.is_in(run.first, "features", "prefixes", "grounds", "homes")
    is_asked = sentence.joined[run.end] and sentence.is_request[run.end]
    return len(run) > 1 and is_asked and sentence.is_the_subject(run)


def _is_cued_word(sentence: Sentence, run: Run, cue: Cue) -> bool:
    """ "Near cold foot" may name a place, as "in danger" does not."""
    if cue is Cue.INSIDE:
        return sentence.usage(run.first).lower < _UNCOMMON_WORD
    return cue is Cue.NEAR and not sentence.follows(run, "inside")
