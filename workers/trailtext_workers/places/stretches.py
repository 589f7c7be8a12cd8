"""The part of a trail that a phrase means."""

import contextlib
import re
from dataclasses import dataclass

import shapely

from trailtext.errors import Ambiguous, NotFound
from trailtext.geography.names import STATES, key_of, state_of
from trailtext.geography.positions import write_position
from trailtext.types import METRES_PER_MILE, Heading
from trailtext_workers.context import Context
from trailtext_workers.feeds import pcta
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places import search
from trailtext_workers.places.choice import Anchors, choose, nearest_to
from trailtext_workers.places.locate import along, title_of
from trailtext_workers.places.located import Located
from trailtext_workers.places.phrases import Phrase
from trailtext_workers.trails import pct

_ACCESS_MILES = 45
"""A town this near a trail is one that its hikers use."""
_AROUND_MILES = 30
_OVERSHOOT_MILES = 1
_MOST_SAMPLES = 10_000

_LETTERS = r"\b(?:sections?|sect?|seccion)\.? ([a-z])\b(?: ?(?:-|to|and|&|thru|through) ?"
_SECTION = re.compile(rf"{_LETTERS}(?:sect?(?:ion)? )?([a-z])\b)?")
_SHORT_SECTION = re.compile(r"(?:(ca|or|wa|california|oregon|washington)[ -])([a-r])")
_LINK = re.compile(r" (?:to|and|thru|through|until|hasta|a|y) | ?- ?")
_SHORTHAND = {
    "canada": "Northern Terminus",
    "mexico": "Southern Terminus",
    "snoqualmie": "Snoqualmie Pass",
    "desert": "mexico to Kennedy Meadows South",
    "desert section": "mexico to Kennedy Meadows South",
    "sierra section": "Kennedy Meadows South to Sonora Pass",
}
"""What these words mean on the PCT, and nowhere else."""


def names_section(phrase: Phrase) -> bool:
    return bool(_SECTION.search(phrase.rest) or _SHORT_SECTION.fullmatch(phrase.rest))


def ends_of(text: str) -> list[tuple[str, str]]:
    """Every way to read a text as "from here to there"."""
    return [(text[: link.start()], text[link.end() :]) for link in _LINK.finditer(text)][:3]


def places_meant(context: Context, text: str) -> list[Entry]:
    """On a trail, "Harts" is Harts Pass before it is a town in West Virginia."""
    text = _SHORTHAND.get(text, text)
    return search.offline(f"{text} pass", exact=True) + search.known(context, text)


@dataclass(frozen=True)
class Walk:
    """Reads phrases about one trail."""

    context: Context
    trail: Trail
    anchors: Anchors

    def stretch(self, phrase: Phrase) -> Located:
        trail, heading = self.trail, phrase.heading
        if phrase.miles:
            return self._numbered(phrase)
        if phrase.ahead_miles or phrase.offset_miles:
            return self._onward(self._start(phrase.rest), phrase, heading)
        if not phrase.rest:
            return along(trail, trail.first_mile, trail.last_mile, heading, title_of(trail))
        if trail.id == pcta.ID:
            if names_section(phrase):
                return self._sections(phrase.rest, heading)
            if (state := state_of(phrase.rest.removesuffix(" section"))) in pct.STATE_ENDS:
                start, end = (pct.mile_of(trail, name) for name in pct.STATE_ENDS[state])
                return along(trail, start, end, heading, f"PCT in {STATES[state]}")
        if search.is_here(phrase.rest):
            mile = self._start("")
            return along(trail, mile - _AROUND_MILES, mile + _AROUND_MILES, heading)
        text = _SHORTHAND.get(phrase.rest, phrase.rest)
        for ends in ends_of(text):
            with contextlib.suppress(NotFound):
                return self.between(*ends, heading)
        return self._around(self._stop(text), heading)

    def between(self, start: str, end: str, heading: Heading | None) -> Located:
        first, last = self._stop(start), self._stop(end)
        if first.outline or last.outline:
            miles = [*self._span(first), *self._span(last)]
            return along(self.trail, min(miles), max(miles), heading)
        name = f"{title_of(self.trail)} {self._short(first)} to {self._short(last)}"
        return along(self.trail, self._span(first)[0], self._span(last)[0], heading, name)

    def _numbered(self, phrase: Phrase) -> Located:
        trail, miles, heading = self.trail, phrase.miles, phrase.heading
        if min(miles) > trail.last_mile + _OVERSHOOT_MILES:
            raise NotFound(
                f"{trail.name} ends near mile {int(trail.last_mile)}. Ask for the mile again."
            )
        if self._counts_from_far_end(phrase):
            miles = tuple(trail.last_mile - mile for mile in miles)
        if max(miles) < trail.first_mile - _OVERSHOOT_MILES:
            raise NotFound(
                f"{trail.name} starts near mile {int(trail.first_mile)}. Ask for the mile again."
            )
        if len(miles) == 2:
            backwards = miles[0] > miles[1]
            return along(trail, *miles, heading or ("southbound" if backwards else None))
        if onward := re.fullmatch(r"(?:to|until|hasta) (.+)|(.+) to", phrase.rest):
            other = self._span(self._stop(onward[1] or onward[2]))[0]
            return along(trail, miles[0], other, heading)
        return self._onward(miles[0], phrase, heading)

    def _counts_from_far_end(self, phrase: Phrase) -> bool:
        """The wording decides, unless the sender was just near the other reading of the mile."""
        hints = self.context.hints
        last = hints.position or (
            hints.place if hints.place and hints.place.kind == "point" else None
        )
        if phrase.count_is_clear or last is None:
            return phrase.from_far_end
        mile = phrase.miles[0]
        readings = [self.trail.point_at(mile), self.trail.point_at(self.trail.last_mile - mile)]
        settled = nearest_to(lambda: [shapely.Point(last.lon, last.lat)], readings, _ACCESS_MILES)
        return phrase.from_far_end if settled is None else settled == 1

    def _onward(self, mile: float, phrase: Phrase, heading: Heading | None) -> Located:
        mile += phrase.offset_miles
        if not phrase.ahead_miles:
            return along(self.trail, mile, mile, heading)
        last = self.context.hints.place
        if heading is None and phrase.rest in ("north", "south"):
            heading = "northbound" if phrase.rest == "north" else "southbound"
        if heading is None and last and last.stretch and last.stretch.trail_id == self.trail.id:
            heading = last.stretch.heading
        # With no direction known, either way could be ahead.
        back = 0 if heading == "northbound" else phrase.ahead_miles
        forth = 0 if heading == "southbound" else phrase.ahead_miles
        return along(self.trail, mile - back, mile + forth, heading)

    def _start(self, text: str) -> float:
        """The mile of a named place, or with no name, of where the sender last was."""
        if text and not search.is_here(text):
            return self._span(self._stop(text))[0]
        hints = self.context.hints
        last = hints.place if hints.place and hints.place.kind == "point" else None
        for position in filter(None, (hints.position, last)):
            reach_m = _ACCESS_MILES * METRES_PER_MILE
            if (mile := self.trail.mile_within(position.lon, position.lat, reach_m)) is not None:
                return mile
            if position is hints.position:
                raise NotFound(f"{write_position(position)} is not near {self.trail.name}.")
        raise NotFound("Their place on the trail is not known. Ask for a mile or coordinates.")

    def _sections(self, text: str, heading: Heading | None) -> Located:
        state: str | None
        if short := _SHORT_SECTION.fullmatch(text):
            state, letters, beside = state_of(short[1]), [short[2].upper()], []
        else:
            before, *given, after = _SECTION.split(text, maxsplit=1)
            letters = [letter.upper() for letter in given if letter]
            beside = [re.sub(r"^\W*(?:in|of|near|en|de) (?:the )?", "", s) for s in (before, after)]
            state = next(filter(None, map(state_of, beside)), None)
        runs = [
            [
                s
                for s in pct.SECTIONS
                if s.state == code and min(letters) <= s.letter <= max(letters)
            ]
            for code in pct.STATE_ENDS
            if state in (None, code)
        ]
        runs = [run for run in runs if set(letters) <= {section.letter for section in run}]
        if not runs:
            raise NotFound(
                "The PCT has no such section. They run A-R in California, B-G in Oregon and H-L in "
                "Washington."
            )
        options = [self._run(run, heading) for run in runs]
        if len(options) == 1:
            return options[0]
        named = [part for side in beside for part in re.split(r" to |,", side) if part.strip()]
        clues = [entry.shape for name in named for entry in search.offline(name, exact=True)[:1]]
        lines = [option.shape.simplify(0.02, preserve_topology=False) for option in options]
        settled = nearest_to(lambda: [*clues, *self.anchors()], lines)
        if settled is not None:
            return options[settled]
        choices = [
            f"{option.place.name} ({run[0].start} to {run[-1].end})"
            for option, run in zip(options, runs, strict=True)
        ]
        raise Ambiguous("Two states have a PCT section with that letter. Ask which.", choices)

    def _run(self, run: list[pct.Section], heading: Heading | None) -> Located:
        name = f"PCT {run[0].label}" + (f"-{run[-1].letter}" if len(run) > 1 else "")
        start, end = (pct.mile_of(self.trail, place) for place in (run[0].start, run[-1].end))
        return along(self.trail, start, end, heading, name)

    def _around(self, entry: Entry, heading: Heading | None) -> Located:
        low, high = self._span(entry)
        if low < high:
            return along(self.trail, low, high, heading, f"{title_of(self.trail)} in {entry.label}")
        name = f"{title_of(self.trail)} near {entry.label}"
        return along(self.trail, low - _AROUND_MILES, high + _AROUND_MILES, heading, name)

    def _stop(self, text: str) -> Entry:
        """The place of that name that is on or near the trail."""
        entries = self._nearby(text)
        if not entries:
            raise NotFound(
                f"No place of that name is known near {self.trail.name}. Ask for a trail mile, a "
                "pass or town on the trail, or coordinates."
            )
        return choose(entries, self.anchors)

    def _nearby(self, text: str) -> list[Entry]:
        passes = search.offline(f"{text} pass", exact=True)
        crossed = [c.place for c in self.trail.crossings if key_of(c.name) == key_of(text)]
        names = [place for place in crossed if place] or [text]
        entries = dict.fromkeys(e for name in names for e in places_meant(self.context, name))
        near = [entry for entry in entries if self._miles_of(entry)]
        # "Tehachapi" is the town, although there is a Tehachapi Pass.
        return [entry for entry in near if entry not in passes] or near

    def _short(self, entry: Entry) -> str:
        return entry.name if self._nearby(entry.name.lower()) == [entry] else entry.label

    def _span(self, entry: Entry) -> tuple[float, float]:
        miles = self._miles_of(entry)
        return min(miles), max(miles)

    def _miles_of(self, entry: Entry) -> list[float]:
        """Where the trail enters and leaves a region, or is nearest. Empty if that is far off."""
        trail, lon, lat = self.trail, entry.lon, entry.lat
        if entry.outline:
            shape = entry.shape
            some = slice(None, None, len(trail.miles) // _MOST_SAMPLES + 1)
            shapely.prepare(shape)
            inside = trail.miles[some][shapely.contains_xy(shape, trail.lon[some], trail.lat[some])]
            if len(inside):
                return [float(inside[0]), float(inside[-1])]
            lon, lat = shape.centroid.x, shape.centroid.y
        mile = trail.mile_within(lon, lat, _ACCESS_MILES * METRES_PER_MILE)
        return [] if mile is None else [mile]
