"""The state, country or city that follows a name and says which place it is."""

from dataclasses import replace

from trailtext.geography.jurisdictions import JURISDICTIONS, country_named
from trailtext.geography.names import STATE_WORDS
from trailtext.reading.place_words import listed
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places import gazetteer
from trailtext_workers.places.choice import miles_between, spots
from trailtext_workers.places.coverage import jurisdictions_of
from trailtext_workers.places.mentions import SURE_ODDS, Mention, Scanner
from trailtext_workers.places.sentence import Run, Sentence

_BESIDE_MILES = 40
_FAR_LARGER = 10
_STATED_GAIN = 30


def with_state(scanner: Scanner, mention: Mention, starts: dict[int, Mention]) -> Mention:
    sentence, run, entries = scanner.sentence, mention.run, mention.entries
    tail = run.end
    while sentence.joined[tail] and sentence.is_in(tail, "parts") and tail not in starts:
        tail += 1
    run = Run(run.first, tail)
    if tail < len(sentence.words) and not sentence.gap_before(tail).strip(" ,"):
        if abroad := _abroad_after(scanner, mention, tail, starts.get(tail)):
            return Mention(Run(run.first, abroad.end), mention.odds)
        if sentence.words[tail] in listed("vague") and entries:
            return Mention(
                Run(run.first, tail + 1), mention.odds, _in_country(sentence, tail, entries)
            )
    found = sentence.state_after(run)
    following = starts.get(tail)
    if found is None or (following and following.run.end > found[1].end):
        return replace(mention, run=run)
    code, state = found
    if any(entry.kind == "state" for entry in entries) and not any(
        _lies_in(entry, code) for entry in entries if entry.kind != "state"
    ):
        return mention
    stated = [entry for entry in entries if entry.kind != "state" and _lies_in(entry, code)]
    if sentence.is_a_word(state) and not stated:
        return mention
    if stated and (rivals := _despite_a_word(scanner, state, entries, stated)):
        favoured = [replace(entry, weight=entry.weight * _STATED_GAIN) for entry in stated]
        return Mention(Run(run.first, state.end), mention.odds, favoured + rivals)
    if not stated and (city := [e for e in scanner.names.exact(code.lower()) if not e.outline]):
        # In "Highland Park LA" the letters are the city's.
        stated = entries_beside(entries, city) if len(sentence.typed(state)) == 2 else []
    if not stated and entries:
        features = scanner.names.with_features(sentence.key(mention.run), [])
        stated = [entry for entry in features if entry.state == code]
    if len(stated) == 1 and stated[0].state is None:
        # "Cascades, WA" means that state's share of the range, if it has a name.
        stated = scanner.names.exact(f"{code} {stated[0].name}".lower()) or stated
    whole = Run(run.first, state.end)
    rest = sentence.words[state.end :]
    if sentence.after(whole) in listed("vague") or " ".join(rest) in ("us", *listed("vague")):
        whole = Run(run.first, state.end + 1)
    return Mention(whole, max(mention.odds, SURE_ODDS), stated, is_qualified=True)


def _despite_a_word(
    scanner: Scanner, state: Run, entries: list[Entry], stated: list[Entry]
) -> list[Entry]:
    """ "Is Burbank ok" is hardly about Oklahoma: a far larger or burning namesake counts too."""
    sentence, activity = scanner.sentence, scanner.names.evidence.activity
    if not sentence.reads_as_a_word(state) or sentence.is_in(state.first, "and"):
        return []
    least = _FAR_LARGER * max(entry.weight for entry in stated)
    return [e for e in entries if e not in stated and (e.weight >= least or activity.is_at_risk(e))]


def _abroad_after(
    scanner: Scanner, mention: Mention, first: int, following: Mention | None
) -> Run | None:
    """The country in "Athens, Greece". After a place that is local, "Jordan" is someone's name."""
    sentence = scanner.sentence
    run = following.run if following else Run(first, first + 1)
    key = sentence.key(run)
    # After a name that is mostly a foreign city's, any other name is likely its region's.
    largest = max((entry.weight for entry in mention.entries), default=0)
    is_foreign = gazetteer.population_abroad(sentence.key(mention.run)) > _FAR_LARGER * largest > 0
    is_foreign = is_foreign and not (sentence.is_plain(first) or sentence.state_after(mention.run))
    is_foreign = is_foreign and not any(map(scanner.names.evidence.is_local, mention.entries))
    is_abroad = is_foreign or gazetteer.population_abroad(key)
    if key in STATE_WORDS or key in listed("vague") or not is_abroad:
        return None
    if following and following.entries:
        is_local = any(map(scanner.names.evidence.is_local, mention.entries[:1]))
        return None if is_local or entries_beside(mention.entries, following.entries) else run
    return run if len(run) > 1 or sentence.usage(first).is_name else None


def _in_country(sentence: Sentence, number: int, entries: list[Entry]) -> list[Entry]:
    country = country_named(sentence.words[number])
    return [e for e in entries if e.state is None or JURISDICTIONS[e.state].country == country]


def entries_beside(entries: list[Entry], larger: list[Entry]) -> list[Entry]:
    points = spots(entries)
    biggest = max(entry.weight for entry in larger)
    near: set[int] = set()
    for other in (entry for entry in larger if entry.weight * 30 >= biggest):
        reach = {"state": 0, "county": 0, "region": 15}.get(other.kind, _BESIDE_MILES)
        near.update((miles_between(other.shape, points) <= reach).nonzero()[0].tolist())
    return [entry for number, entry in enumerate(entries) if number in near]


def _lies_in(entry: Entry, state: str) -> bool:
    return entry.state == state or (entry.state is None and state in jurisdictions_of(entry.shape))
