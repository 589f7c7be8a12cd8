"""Reads each name with the words around it: its state, a larger place, a longer name.

What comes out accounts for every word that could be a place, whether or not it is known.
"""

import itertools
from dataclasses import dataclass, field, replace

from trailtext.geography.names import STATE_WORDS, key_of
from trailtext.reading.place_words import listed
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places.activity import Threat
from trailtext_workers.places.frequencies import is_inflected
from trailtext_workers.places.leftovers import read_leftovers
from trailtext_workers.places.mentions import NOTABLE, SURE_ODDS, Mention, Scanner
from trailtext_workers.places.qualifiers import entries_beside, with_state
from trailtext_workers.places.sentence import Cue, Run, Sentence

_MOST_MENTIONS = 8
_LONGEST_LINK = 4
_SMALL_TOWN = 1_000
_UNCOMMON_WORD = 3.5
_FAMILIAR_NAME = 2.9
_EVERYDAY_WORD = 4.2


@dataclass
class Phrases:
    places: list[Mention] = field(default_factory=list)
    fires: list[Mention] = field(default_factory=list)
    trails: list[Run] = field(default_factory=list)
    """Names such as "wonderland trail", which only OpenStreetMap may know."""
    unknown: list[Run] = field(default_factory=list)
    streets: list[Run] = field(default_factory=list)


def read_phrases(scanner: Scanner) -> Phrases:
    sentence, phrases = scanner.sentence, Phrases()
    mentions = scanner.scan()
    used = _take_trails(sentence, mentions, phrases)
    starts = {mention.run.first: mention for mention in mentions}
    doubtful: list[Run] = []
    asides: list[Run] = []
    homes: list[Mention] = []
    for mention in mentions:
        if not used.isdisjoint(mention.run.numbers):
            continue
        is_home = sentence.follows(sentence.with_article(mention.run), "home")
        is_aside = is_home or sentence.follows(sentence.with_article(mention.run), "aside")
        if mention.entries:
            # In "Geyserville Point Fire" the point is the fire's, and no part of the town's name.
            if not (mention.run.end in starts and starts[mention.run.end].fires):
                mention = _in_longer_name(scanner, mention, phrases)
            mention = with_state(scanner, mention, starts)
        elif not mention.fires and sentence.precedes(mention.run, "features"):
            mention = Mention(_whole(sentence, mention.run), max(mention.odds, 0))
        used.update(mention.run.numbers)
        if mention.fires:
            phrases.fires.append(mention)
        elif is_home and mention.entries and not mention.entries[0].outline:
            homes.append(mention)
        elif is_aside:
            asides.append(mention.run)
        elif mention.entries:
            phrases.places.append(mention)
        elif mention.run not in phrases.streets:
            # "Fires on the grapevine" may be about a place, whatever else the text names.
            is_asked = (
                sentence.follows_a_request(mention.run) and len(sentence.typed(mention.run)) > 6
            )
            (doubtful if mention.odds < 0 and not is_asked else phrases.unknown).append(mention.run)
    phrases.unknown += [_whole(sentence, m.run) for m in phrases.places[_MOST_MENTIONS:]]
    phrases.places = _qualified(sentence, phrases.places[:_MOST_MENTIONS], phrases)
    left = read_leftovers(sentence, used)
    phrases.unknown += left.unknown
    phrases.streets += left.streets
    doubtful += left.doubtful
    _join_unknown_to_its_state(sentence, phrases, doubtful)
    _join_unknown_to_its_end(scanner, phrases)
    reading = sentence.reading
    is_placed = reading.positions or reading.section or any(m.sign != "bare" for m in reading.miles)
    if is_placed or any(m.odds >= SURE_ODDS for m in (*phrases.places, *phrases.fires)):
        phrases.places = [
            m for m in phrases.places if not _is_chatter(scanner, m, phrases.places[0])
        ]
    elif not (phrases.places or phrases.fires):
        phrases.unknown += [*doubtful, *asides]
        if not (phrases.unknown or phrases.trails or reading.trails or reading.miles):
            phrases.places = homes[:1]
    phrases.unknown.sort(key=lambda run: run.first)
    return phrases


def link_between(sentence: Sentence, one: Run, other: Run) -> list[str] | None:
    """The few words between two names, or None if they are not that close."""
    gaps = "".join(sentence.gap_before(number) for number in range(one.end, other.first + 1))
    is_close = other.first - one.end <= _LONGEST_LINK and not gaps.strip(" ,()->&")
    return sentence.words[one.end : other.first] if is_close else None


def pair_in(sentence: Sentence, places: list[Mention]) -> list[Mention] | None:
    """The two ends of "from Burbank to Malibu" or "between Etna and Seiad Valley"."""
    for one, other in itertools.pairwise(places):
        link = link_between(sentence, one.run, sentence.with_article(other.run))
        if link is None:
            continue
        gap = sentence.gap_before(other.run.first)
        is_between = sentence.follows(sentence.with_article(one.run), "between")
        is_route = (
            link[-1] in listed("to") and link[0] not in listed("within") - listed("to")
            if link
            else ("-" in gap or ">" in gap)
        )
        if is_route or (is_between and listed("and").issuperset(link)):
            return [one, other]
    return None


def _take_trails(sentence: Sentence, mentions: list[Mention], phrases: Phrases) -> set[int]:
    """Returns the numbers of the words taken. Indian Trail is a town."""
    in_names = {n for mention in mentions if mention.entries for n in mention.run.numbers}
    for number, word in enumerate(sentence.words):
        is_a_unit = sentence.precedes(Run(number, number + 1), "mile_markers")
        if word in listed("trails") and number not in in_names and not is_a_unit:
            run = _back_from(sentence, number, longest=4)
            is_named = any(not sentence.is_in(n, "kinds") for n in run.numbers[:-1])
            is_owned = sentence.before(run) in listed("determiners")
            is_named = is_named and not is_inflected(sentence.words[number - 1], sentence.language)
            is_unusual = any(sentence.usage(n).lower < _EVERYDAY_WORD for n in run.numbers[:-1])
            # In "nobo 225. does the fire affect trail" the mile makes no name of "affect".
            is_marked = sentence.reading.miles and not sentence.follows(run, "fire_after")
            is_marked = is_marked or sentence.with_article(run) != run or is_unusual
            if is_named and not is_owned and (is_marked or sentence.is_alone(run)):
                # An alternate has no miles of its own, so one beside it is the main trail's.
                is_beside = word in listed("alternates") and sentence.reading.miles
                (phrases.unknown if is_beside else phrases.trails).append(run)
    return {number for run in (*phrases.trails, *phrases.unknown) for number in run.numbers}


def _back_from(sentence: Sentence, last: int, longest: int) -> Run:
    """The words that may make one name with this one, which ends it."""
    first = last
    while last - first < longest and sentence.joined[first] and not sentence.is_plain(first - 1):
        first -= 1
    return Run(first, last + 1)


def _whole(sentence: Sentence, run: Run) -> Run:
    """With the words such as "mount" and "lake" that stand beside it."""
    first, end = run.first, run.end
    while sentence.joined[end] and sentence.is_in(end, "features", "streets"):
        end += 1
    # In "Lost Lake Oregon" the lake ends the name before it.
    is_taken = first > 1 and sentence.joined[first - 1] and not sentence.is_plain(first - 2)
    is_taken = (
        is_taken and sentence.is_in(first - 1, "features") and sentence.key(run) in STATE_WORDS
    )
    if sentence.joined[first] and sentence.is_in(first - 1, "prefixes") and not is_taken:
        first -= not (sentence.is_plain(first - 1) or sentence.words[first - 1] in listed("kinds"))
    return Run(first, end)


def _in_longer_name(scanner: Scanner, mention: Mention, phrases: Phrases) -> Mention:
    """Laurel Canyon is not Laurel, MD, though Topanga Canyon is by the Topanga that is burning."""
    sentence, run, entries = scanner.sentence, mention.run, mention.entries
    whole, is_local = _whole(sentence, run), scanner.names.evidence.is_local
    activity = scanner.names.evidence.activity
    is_street = (
        sentence.after(run) in listed("streets", "highways") and not entries[0].is_by_a_trail
    )
    # A highway is named for the town that it runs through.
    if sentence.after(run) in listed("highways") and activity.is_at_risk(entries[0]):
        return mention
    if is_street and sentence.after(run).upper() not in {entry.state for entry in entries}:
        phrases.streets.append(whole)
        return Mention(whole, mention.odds)
    if is_street:
        return mention
    if _is_a_names_end(scanner, mention):
        return Mention(Run(run.first - 1, whole.end), -1)
    if whole != run:
        entries = [
            entry
            for entry in entries
            if (whole.first == run.first and _may_end_in(entry, sentence.words[whole.end - 1]))
            or (entry.kind != "state" and activity.threat_to(entry) is Threat.SERIOUS)
        ]
    elif sentence.after(run) in listed("fire_after"):
        # A fire that is no longer listed was not at some village of the same name.
        is_distinct = len(entries) == 1 and sentence.with_article(run) == run
        if all(e.weight < (_SMALL_TOWN if is_distinct else NOTABLE) for e in entries):
            entries = [e for e in entries if is_local(e) or activity.threat_to(e)]
    return replace(mention, run=whole, entries=entries)


def _may_end_in(entry: Entry, word: str) -> bool:
    """Donner Summit is Donner Pass, but Glacier Park is not Glacier Pass."""
    ending = key_of(entry.name).rpartition(" ")[2]
    is_alike = ending not in listed("features") or {ending, word} <= listed("heights")
    # The rim of Crater Lake is a part of it.
    is_a_part = ending in listed("features") and word in listed("edges") and entry.is_by_a_trail
    return (
        is_a_part
        or entry.kind == "region"
        or (entry.kind == "landmark" and (is_alike or ending == word))
    )


def _is_a_names_end(scanner: Scanner, mention: Mention) -> bool:
    """Whether an uncommon word leads into a far village's name, as in "Devils Punchbowl"."""
    sentence, run = scanner.sentence, mention.run
    if not sentence.joined[run.first] or sentence.cue(run) is not Cue.NONE or len(run) > 1:
        return False
    before = run.first - 1
    return (
        max(sentence.usage(before)) < _UNCOMMON_WORD
        and not (sentence.is_plain(before) or sentence.state_after(run))
        and not scanner.names.exact(sentence.words[before])
        and not any(
            e.weight >= NOTABLE or scanner.names.evidence.is_local(e) for e in mention.entries
        )
    )


def _qualified(sentence: Sentence, places: list[Mention], phrases: Phrases) -> list[Mention]:
    """In "Brentwood in Los Angeles" the second name only says which the first is."""
    kept: list[Mention] = []
    for mention in reversed(places):
        larger = kept[-1] if kept else None
        link = link_between(sentence, mention.run, larger.run) if larger else None
        if larger is None or link is None or not listed("within").issuperset(link):
            kept.append(mention)
            continue
        is_area = all(entry.outline for entry in larger.entries)
        beside = entries_beside(mention.entries, larger.entries)
        whole = Run(mention.run.first, larger.run.end)
        size, own = (max(entry.weight for entry in m.entries) for m in (larger, mention))
        is_route = bool(link) and link[0] in listed("to")
        if is_route or mention.entries[0].kind == "state":
            kept.append(mention)
        elif beside and sentence.words[larger.run.first].isdigit():
            kept[-1] = replace(larger, run=whole)
        elif beside and (link or is_area or size >= 5 * own):
            kept[-1] = Mention(whole, max(mention.odds, SURE_ODDS), beside, is_qualified=True)
        elif not beside and mention.is_qualified and link:
            # In "Beverly WA by the Columbia" it is the second name that is not understood.
            phrases.unknown.append(larger.run)
            kept[-1] = mention
        elif not beside and (
            (own < NOTABLE and (link or is_area))
            or (not link and larger.entries[0].kind == "county")
        ):
            phrases.unknown.append(mention.run)
        else:
            kept.append(replace(mention, entries=beside or mention.entries))
    return kept[::-1]


def _is_chatter(scanner: Scanner, mention: Mention, first: Mention) -> bool:
    """Beside a sure place, a doubtful one is more likely a word or a person."""
    sentence, run = scanner.sentence, mention.run
    usage, cue = sentence.usage(run.first), sentence.cue(run)
    if scanner.is_location:
        return False
    if mention.entries[0].kind == "state":
        # A town is not "north of Montana" unless that is a street.
        return cue is Cue.NEAR and sentence.before(run) in listed("of") and mention is not first
    if len(run) > 1 or len(sentence.typed(run)) <= 2 or sentence.is_asked_about(run):
        return False
    if not usage.is_name:
        return mention.odds < SURE_ODDS and not (
            cue is Cue.NEAR or (sentence.follows(run, "and", "to") and mention.odds > 0.4)
        )
    is_subject = cue is Cue.NONE and sentence.precedes(run, "is")
    is_local = any(map(scanner.names.evidence.is_local, mention.entries))
    return is_subject and usage.capital >= _FAMILIAR_NAME and not is_local


def _join_unknown_to_its_end(scanner: Scanner, phrases: Phrases) -> None:
    """ "Cabo San Lucas" is one name that is not known, and not the village of San Lucas."""
    for run in list(phrases.unknown):
        for mention in list(phrases.places):
            is_joined = mention.run.first == run.end and scanner.sentence.joined[run.end]
            is_known = mention.is_qualified or any(
                e.weight >= NOTABLE or scanner.names.evidence.is_local(e) for e in mention.entries
            )
            if is_joined and not is_known:
                phrases.places.remove(mention)
                phrases.unknown[phrases.unknown.index(run)] = Run(run.first, mention.run.end)


def _join_unknown_to_its_state(sentence: Sentence, phrases: Phrases, doubtful: list[Run]) -> None:
    """ "Xyzzy, WA" asks about one place that is not known, and not about all of Washington."""
    for state in [mention for mention in phrases.places if mention.entries[0].kind == "state"]:
        for run in [run for run in (*phrases.unknown, *doubtful) if run.end <= state.run.first]:
            link = link_between(sentence, run, state.run)
            if link == [] or (link and run in phrases.unknown and set(link) <= listed("within")):
                phrases.places.remove(state)
                phrases.unknown[:] = [other for other in phrases.unknown if other != run]
                phrases.unknown.append(Run(run.first, state.run.end))
                break
