"""Settles what a text says about a trail: which one, and its miles, section or places."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from trailtext.errors import NotFound, Unavailable
from trailtext.geography.names import key_of, key_of_words
from trailtext.geography.trails import profiles
from trailtext.locales import words
from trailtext.reading.miles import Mile
from trailtext.reading.place_words import listed
from trailtext.records.place import Position
from trailtext.types import BBox, Span
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places import gazetteer
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.choice import is_commonplace
from trailtext_workers.places.locate import along, amended
from trailtext_workers.places.located import Located
from trailtext_workers.places.mentions import NOTABLE, Mention
from trailtext_workers.places.parsed import Parsed, PlaceOutcome, Settled
from trailtext_workers.places.phrases import pair_in
from trailtext_workers.places.sentence import Run
from trailtext_workers.places.stretches import Walk

_SAME_WALK_MILES = 300
"""A bare number this near the last mile is taken for the next."""
_MOST_MILES = 8
_RARE_WORD = 4.0
_LONG_TRAIL_MILES = 150


@dataclass
class TrailReader:
    parsed: Parsed
    outcome: PlaceOutcome

    def read(self) -> None:
        """Whatever it settles is removed from the parsed text's phrases."""
        parsed, named = self.parsed, self._named()
        reading, places = parsed.reading, parsed.phrases.places
        miles = [mile for mile in reading.miles if self._is_a_mile(mile, is_named=bool(named))]
        miles = [mile for mile in miles if not self._is_denied(mile)] or miles
        self.outcome.unknown += [mile.span for mile in miles[_MOST_MILES:]]
        del miles[_MOST_MILES:]
        spans = [named[0]] if named else []
        spans += [part.span for part in (*miles, reading.section) if part]
        if not spans:
            return
        with self.outcome.trying((min(spans)[0], max(spans)[1])):
            try:
                trail = named[1]() if named else self._usual(miles)
            except (NotFound, Unavailable):
                # A state or park that only said where the trail is must not answer for it.
                places[:] = [
                    self._in_its_states(m)
                    for m in places
                    if not m.entries[0].outline or parsed.sentence.follows_a_request(m.run)
                ]
                raise
            stops = (e for m in places for e in m.entries[:1] if e.trail_id == trail.id)
            beside = next((Position(lat=stop.lat, lon=stop.lon) for stop in stops), None)
            walk = Walk(parsed.context, trail, parsed.evidence, reading.heading, beside)
            self._read_far_end(walk, miles)
            for mile in miles:
                with self.outcome.trying(mile.span):
                    self._add(mile.span, self._numbered(walk, mile, is_named=bool(named)))
                    if not parsed.asked.is_location and (other := walk.burning_twin(mile)):
                        self._add(mile.span, other)
            if reading.section and not miles:
                clues = [mention.entries[0].shape for mention in places]
                places[:] = [m for m in places if not walk.stop(m.entries[:1])]
                self._add(reading.section.span, walk.section(reading.section, clues))
            elif named and not (miles or reading.positions):
                self._by_places(walk, named[0])
            places[:] = [
                m for m in places if not (m.entries[0].outline and walk.miles_of(m.entries[0]))
            ]

    def _named(self) -> tuple[Span, Callable[[], Trail]] | None:
        """Where the text names a trail, and how to load it."""
        parsed, context = self.parsed, self.parsed.context
        if own := parsed.own_trail:
            return own[1], lambda: catalogue.by_id(context, own[0])
        if parsed.reading.trails:
            # In "on the JMT, then the PCT at mile 900" the mile is the nearer name's.
            at = next((mile.span[0] for mile in parsed.reading.miles), 0)
            name = min(parsed.reading.trails, key=lambda trail: abs(trail.span[1] - at))
            return name.span, lambda: catalogue.of_profile(context, profiles()[name.profile_id])
        if parsed.phrases.trails:
            run = parsed.phrases.trails[0]
            return parsed.sentence.span(run), lambda: self._from_osm(parsed.sentence.typed(run))
        is_driving = not listed("driving").isdisjoint(parsed.sentence.words)
        for mention in () if is_driving else parsed.phrases.places:
            # "Rainy Pass to Canada" is the rest of the trail that crosses the pass.
            profile = profiles().get(mention.entries[0].trail_id or "")
            after = parsed.sentence.words[mention.run.end :]
            link, end, *_ = *(word for word in after if word not in listed("articles")), "", ""
            ends = {*profile.ends_by_name, *listed("trail_end")} if profile else ()
            if profile and link in listed("to", "and") and end in ends:
                return (0, 0), partial(catalogue.of_profile, context, profile)
        # As a location, "the trail near Etna" is the usual trail there.
        places = parsed.phrases.places if parsed.asked.is_location else []
        if places and not listed("the_trail").isdisjoint(
            parsed.sentence.words[: places[0].run.first]
        ):
            return (0, 0), lambda: catalogue.usual(context)
        return None

    def _in_its_states(self, mention: Mention) -> Mention:
        """Of namesakes, only those in the states of a long trail that the text names."""
        named = (profiles()[trail.profile_id] for trail in self.parsed.reading.trails)
        states = {code for profile in named for code in profile.passes_through}
        entries = [entry for entry in mention.entries if entry.state in states]
        return replace(mention, entries=entries, is_qualified=True) if entries else mention

    def _from_osm(self, name: str) -> Trail:
        """A place in the same text, or else the conversation, says where to look."""
        parsed = self.parsed
        if not parsed.asked.may_ask_outside:
            raise NotFound("That trail has not been fetched.")
        near: BBox | None = next((anchor.bounds for anchor in parsed.evidence.anchors), None)
        if places := parsed.phrases.places:
            near = parsed.evidence.choose(places[0].entries).entry.shape.bounds
        return catalogue.by_name(parsed.context, name, near, parsed.evidence.answer)

    def _usual(self, miles: list[Mile]) -> Trail:
        """A mile that a short trail does not reach is the home trail's."""
        context = self.parsed.context
        trail = catalogue.usual(context)
        is_short = trail.last_mile - trail.first_mile < _LONG_TRAIL_MILES
        is_short = is_short and not catalogue.profile_of(trail).markers
        if is_short and miles and not Walk(context, trail, self.parsed.evidence).holds(miles[0]):
            return catalogue.home(context)
        return trail

    def _is_a_mile(self, mile: Mile, *, is_named: bool) -> bool:
        """A number that is not taken for a mile, and may be a place, is noted as unknown."""
        parsed, last = self.parsed, self.parsed.context.hints.place
        reading, phrases, sentence = parsed.reading, parsed.phrases, parsed.sentence
        # In "at 2147, is the Washington side closed" the state is not where the sender is.
        is_theirs = mile.sign == "placed" or parsed.asked.on_foot
        spots = [m for m in phrases.places if not (is_theirs and m.entries[0].outline)]
        is_elsewhere = bool(spots or reading.positions)
        if mile.sign == "road":
            if not is_elsewhere:
                failure = NotFound("Highway mileposts are not known. Ask for the nearest town.")
                self.outcome.failures.append((mile.span, failure.told_as(words("place.milepost"))))
            return False
        is_walking = is_named or reading.heading or listed("alternates") & {*sentence.words}
        if mile.sign == "marked" or (mile.sign == "placed" and is_walking):
            return True
        if not (is_named or listed("traffic").isdisjoint(sentence.words)):
            return False  # "The 210" is a freeway.
        if any(self._is_a_range(mile, m) and m.entries[0].trail_id for m in phrases.places):
            return True
        if is_elsewhere or any(other.sign == "marked" for other in reading.miles):
            return False
        stretch = last.stretch if last else None
        is_next = stretch and abs(mile.numbers[0] - stretch.from_mile) < _SAME_WALK_MILES
        is_alone = all(map(sentence.is_plain, range(len(sentence.words))))
        is_hiker = is_named or reading.heading or catalogue.conversations_trail_id(parsed.context)
        fires = [parsed.sentence.span(fire.run) for fire in phrases.fires]
        is_in_a_name = any(not parsed.words_between(*sorted((mile.span, f))) for f in fires)
        if mile.sign == "bare" and is_in_a_name and not reading.heading:
            return False
        is_corrected = not listed("correction").isdisjoint(sentence.words)
        is_of_miles = not (parsed.asked.is_location or listed("miles").isdisjoint(sentence.words))
        if is_next or is_of_miles or (is_hiker and (is_alone or is_corrected)):
            return True
        # In a talk about a town, "by 1400" is more likely a time.
        is_first = not (last or phrases.unknown or phrases.streets)
        is_placed = mile.sign == "placed" or len(mile.numbers) == 2
        is_placed = is_placed and bool(is_hiker or is_alone or is_first or phrases.fires)
        is_placed = is_placed or bool(reading.heading and not last)
        if (is_placed or (is_first and is_alone)) and not parsed.asked.is_location:
            return True
        # A number that counts something, as in "a 500 word essay", is no place.
        after = [n for n, word in enumerate(sentence.tokens) if word.start == mile.span[1] + 1]
        is_a_count = any(not (sentence.is_plain(n) or sentence.usage(n).is_name) for n in after)
        if is_first and not (is_a_count or parsed.asked.is_location or mile.may_be_a_year):
            return True
        if mile.sign == "placed" or is_hiker or not is_a_count:
            self.outcome.unknown.append(mile.span)
        return False

    def _is_a_range(self, mile: Mile, mention: Mention) -> bool:
        """As in "2100 to Cascade Locks" and "between Etna and 1650"."""
        first, last = sorted((mile.span, self.parsed.sentence.span(mention.run)))
        link, before = (
            self.parsed.words_between(first, last),
            self.parsed.words_between((0, 0), first),
        )
        is_between = not listed("between").isdisjoint(before[-1:])
        return len(link) == 1 and link[0] in listed("to", *["and"] * is_between)

    def _is_denied(self, mile: Mile) -> bool:
        """As in "not 1590, 1690"."""
        before = self.parsed.words_between((0, 0), mile.span)
        return any(" ".join(before[-size:]) in listed("aside") for size in (1, 2))

    def _numbered(self, walk: Walk, mile: Mile, *, is_named: bool) -> Located:
        parsed, places = self.parsed, self.parsed.phrases.places
        if not is_named:
            self._check_it_is_this_trail(walk, mile)
        located = walk.numbered(mile)
        stretch = located.place.stretch
        if stretch is None or len(mile.numbers) > 1:
            return located
        for mention in places:
            if self._is_a_range(mile, mention) and (stop := walk.stop(mention.entries)):
                places.remove(mention)
                end = walk.miles_of(stop.entry)[0]
                return along(walk.trail, stretch.from_mile, end, walk.heading)
        if parsed.starts_from_the_last_place(mile.span):
            return along(walk.trail, walk.senders_mile(), stretch.from_mile, walk.heading)
        shift = walk.shift(parsed.offset_before(mile.span))
        return walk.at(stretch.from_mile + shift) if shift else located

    def _check_it_is_this_trail(self, walk: Walk, mile: Mile) -> None:
        """ "Mile 12 of the Kalalau" and "mile 130 in Alaska" are not miles of the usual trail."""
        parsed, phrases = self.parsed, self.parsed.phrases
        sentence = parsed.sentence
        after = [n for n, word in enumerate(sentence.tokens) if word.start >= mile.span[1]][:3]
        rare = [
            n for n in after if not sentence.is_plain(n) and max(sentence.usage(n)) < _RARE_WORD
        ]
        strange = [*phrases.unknown, *phrases.streets, *(Run(n, n + 1) for n in rare)]
        far = [m.run for m in phrases.places if not any(map(walk.miles_of, m.entries[:20]))]
        for run in (*strange, *far):
            span = parsed.sentence.span(run)
            link = set(parsed.words_between(*sorted((mile.span, span))))
            is_owner = (link and link <= listed("on", "articles")) or (
                span < mile.span
                and not sentence.follows(run, "counted")
                and link <= listed("on", "at")
                and (link or run in phrases.unknown or run in far)
            )
            if is_owner or (run in far and link <= listed("within")):
                phrases.places[:] = [m for m in phrases.places if m.run != run]
                message = "It is not clear which trail that mile is on. Ask for the trail's name."
                raise NotFound(message).told_as(words("place.which_trail"))

    def _by_places(self, walk: Walk, name: Span) -> None:
        """A trail with no mile: all of it, or the part that places in the text mark out."""
        parsed, phrases, reading = self.parsed, self.parsed.phrases, self.parsed.reading
        key = f" {key_of_words(parsed.sentence.words)} "
        for part, ends in walk.profile.parts.items():
            if f" {part} " in key and not any(len(m.run) > 1 for m in phrases.places):
                phrases.places.clear()
                phrases.unknown.clear()
                return self._add(name, walk.part(ends))
        if parsed.asked.is_location and phrases.fires and not phrases.places:
            fire = max(phrases.fires.pop(0).fires, key=lambda fire: fire.acres)
            at, title = fire.position, f"{fire.name} Fire"
            beside = Entry(title, None, at.lat, at.lon, 1, qualified=title)
            return self._add(name, walk.around(beside))
        self._read_own_names(walk, key)
        stops = [(m, stop) for m in phrases.places if (stop := walk.stop(m.entries))]
        on_trail = [mention for mention, _ in stops]
        for mention in [m for m in phrases.places if m not in on_trail]:
            # A town that is off the trail is still answered, unless its name is a common one.
            is_plain = len(mention.entries) == 1 and self._in_its_states(mention).is_qualified
            is_plain = is_plain and not is_commonplace(mention.entries[0])
            is_known = is_plain or max(entry.weight for entry in mention.entries) >= NOTABLE
            if parsed.asked.is_location or not is_known:
                phrases.places.remove(mention)
                if not stops:
                    raise walk.too_far("That place")
        phrases.places[:] = [self._in_its_states(m) for m in phrases.places if m not in on_trail]
        is_short = walk.trail.last_mile - walk.trail.first_mile < _LONG_TRAIL_MILES
        if pair := pair_in(parsed.sentence, on_trail):
            first, last = (stops[on_trail.index(mention)][1] for mention in pair)
            return self._add(name, walk.between(first, last))
        for mention, stop in sorted(stops, key=lambda found: bool(found[1].entry.outline))[:1]:
            span, entry = parsed.sentence.span(mention.run), stop.entry
            shift = walk.shift(parsed.offset_before(span))
            if not entry.outline and (shift or reading.heading or reading.ahead_miles):
                located = walk.at(walk.miles_of(entry)[0] + shift)
                located = located if shift else amended(located, near=entry.name)
            else:
                located = walk.whole() if is_short else walk.around(entry)
            phrases.places.extend(m for m, s in stops if m is not mention and not s.entry.outline)
            self._add(span, amended(located, chosen=stop.had_rivals))
            if entry.outline:
                self._add_other_areas(
                    walk, entry, [(m, s.entry) for m, s in stops if m is not mention]
                )
            return None
        # The whole trail is no answer to a question about one place on it.
        if not (phrases.unknown and not is_short) and not (reading.here or reading.ahead_miles):
            self._add(name, walk.whole())
        elif parsed.asked.is_location and not phrases.unknown:
            mile = walk.senders_mile()
            self._add(name, walk.at(mile) if reading.ahead_miles else walk.onward(mile, 30))
        return None

    def _add_other_areas(
        self, walk: Walk, first: Entry, others: list[tuple[Mention, Entry]]
    ) -> None:
        """ "In Oregon or Washington" asks about both, where a state otherwise only says where."""
        sentence = self.parsed.sentence
        for mention, area in others:
            if area.kind == first.kind or sentence.follows(mention.run, "and"):
                self._add(sentence.span(mention.run), walk.around(area))

    def _read_far_end(self, walk: Walk, miles: list[Mile]) -> None:
        """ "To the border" is the end that they walk towards, or else the nearer one."""
        phrases, sentence, profile = self.parsed.phrases, self.parsed.sentence, walk.profile
        starts = [mile.numbers[0] for mile in miles if mile.bound != "southbound"]
        starts += [at for m in phrases.places for e in m.entries[:1] for at in walk.miles_of(e)]
        is_late = bool(starts) and starts[0] > walk.trail.last_mile / 2
        is_north = walk.heading == "northbound" or (walk.heading is None and is_late)
        towards = profile.end if is_north else profile.start
        for number, word in enumerate(sentence.words if starts or miles else ()):
            landmark = profile.ends_by_name.get(word)
            if towards and word in listed("trail_end"):
                landmark = towards.landmark
            run = sentence.with_article(Run(number, number + 1))
            is_free = all(number not in m.run.numbers for m in phrases.places)
            if landmark and is_free and sentence.follows(run, "to"):
                own = [e for e in gazetteer.lookup(key_of(landmark)) if e.trail_id == profile.id]
                phrases.places += [Mention(run, 0, own)] * bool(own)
                phrases.unknown[:] = [r for r in phrases.unknown if number not in r.numbers]

    def _read_own_names(self, walk: Walk, key: str) -> None:
        """On the PCT, "Canada" is its end and "I-90" is Snoqualmie Pass."""
        phrases, sentence, profile = self.parsed.phrases, self.parsed.sentence, walk.profile
        meanings: dict[str, list[Entry]] = {}
        ends = profile.ends_by_name.items()
        for name, landmark in (*ends, *((c.name, c.place) for c in walk.trail.crossings)):
            if landmark and f" {key_of(name)} " in key:
                own = [e for e in gazetteer.lookup(key_of(landmark)) if e.trail_id == profile.id]
                meanings.setdefault(key_of(name), []).extend(own)
        for first in range(len(sentence.words)) if meanings else ():
            for run in sentence.runs_from(first, 3):
                is_free = all(set(m.run.numbers).isdisjoint(run.numbers) for m in phrases.places)
                if is_free and (entries := meanings.get(sentence.key(run))):
                    phrases.places.append(Mention(run, 0, entries))
                    for runs in (phrases.unknown, phrases.streets):
                        runs[:] = [r for r in runs if set(r.numbers).isdisjoint(run.numbers)]
        phrases.places.sort(key=lambda mention: mention.run.first)

    def _add(self, span: Span, located: Located) -> None:
        self.outcome.places.append(Settled(span, located))
