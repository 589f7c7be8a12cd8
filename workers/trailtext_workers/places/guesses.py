"""Which words are worth looking for in GNIS, or among names that are spelt much the same."""

from trailtext.geography.names import key_of
from trailtext.reading.place_words import listed
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places.choice import Evidence
from trailtext_workers.places.sentence import Cue, Run, Sentence

LONGEST_GUESS = 4
RARE_WORD = 2.8


def looks_like_a_name(sentence: Sentence, run: Run) -> bool:
    """Whether it looks like a name: it has a rare word, or one such as "lake"."""
    last = run.end - 1
    if len(run) > LONGEST_GUESS or sentence.is_plain(last):
        return False
    if sentence.is_plain(run.first) and sentence.words[run.first] not in listed(
        "articles", "north", "south", "east", "west", "prefixes"
    ):
        return False
    if (
        sentence.words[run.first] == "the"
        or not "".join(sentence.words[run.first : run.end]).isalpha()
    ):
        return False
    is_rare = any(max(sentence.usage(number)) < RARE_WORD for number in run.numbers)
    is_shaped = sentence.is_in(last, "features") or sentence.is_in(run.first, "prefixes")
    is_cued = sentence.cue(run) is Cue.NEAR or sentence.is_alone(run)
    return is_rare or (len(run) > 1 and (is_shaped or is_cued))


def changes_only_rare_words(sentence: Sentence, evidence: Evidence, run: Run, entry: Entry) -> bool:
    """Moss is a word, so Moss Lake is no slip for Moses Lake."""
    proper = key_of(entry.name)
    if sentence.key(run).replace(" ", "") == proper.replace(" ", ""):
        return True
    # Nor is Scott Valley one for a Scotts Valley that nothing else points to.
    is_likely = bool(entry.is_by_a_trail or entry.outline or sentence.state_after(run))
    is_likely = is_likely or evidence.is_local(entry)
    return all(
        sentence.key(Run(number, number + 1)) in (proper if is_likely else proper.split())
        or sentence.is_in(number, "features")
        or max(sentence.usage(number)) < RARE_WORD + 0.3
        for number in run.numbers
    )
