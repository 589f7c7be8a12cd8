"""The part of a trail that a mile, a section or a place on it means."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import NotFound
from trailtext.geography.positions import write_position
from trailtext.geography.trails import Section, TrailProfile
from trailtext.locales import words
from trailtext.reading.location import Offset, SectionName
from trailtext.reading.miles import Mile
from trailtext.records.place import Place, Position
from trailtext.types import METRES_PER_MILE, Heading
from trailtext_workers.context import Context
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places.activity import Threat
from trailtext_workers.places.choice import Chosen, Evidence, ask_which, nearest_to
from trailtext_workers.places.locate import along, amended, title_of, with_stretch, worded
from trailtext_workers.places.located import Located
from trailtext_workers.places.trail_catalogue import profile_of

ACCESS_MILES = 45
"""A town this near a trail is one that its hikers use."""
_AROUND_MILES = 30
_DAYS_AHEAD_MILES = 150
_OVERSHOOT_MILES = 1
_MOST_SAMPLES = 10_000
_MOST_NAMESAKES = 60


@dataclass(frozen=True)
class Walk:
    """One trail, and the way that the text says the sender is going."""

    context: Context
    trail: Trail
    evidence: Evidence
    heading: Heading | None = None
    beside: Position | None = None
    """A place on the trail that the same text names."""

    @cached_property
    def profile(self) -> TrailProfile:
        return profile_of(self.trail)

    @cached_property
    def _known_heading(self) -> Heading | None:
        last = self.context.hints.place
        is_same_trail = last and last.stretch and last.stretch.trail_id == self.trail.id
        return self.heading or (
            last.stretch.heading if last and last.stretch and is_same_trail else None
        )

    @property
    def _last_seen(self) -> Position | Place | None:
        position, last = self.context.hints.position, self.context.hints.place
        return position or (last if last and last.kind == "point" else self.beside)

    def shift(self, offset: Offset | None) -> float:
        """The trail miles to add for "10 miles north of" or "5 miles past"."""
        if offset is None:
            return 0
        if offset.bearing is None:
            return offset.miles * {"northbound": 1, "southbound": -1, None: 0}[self._known_heading]
        return offset.miles * {0.0: 1, 180.0: -1}.get(offset.bearing, 0)

    def whole(self) -> Located:
        trail = self.trail
        return along(trail, trail.first_mile, trail.last_mile, self.heading, title_of(trail))

    def at(self, mile: float) -> Located:
        return along(self.trail, mile, mile, self.heading)

    def holds(self, mile: Mile) -> bool:
        first, last = self.trail.first_mile, self.trail.last_mile
        low, high = min(mile.numbers), max(mile.numbers)
        return low <= last + _OVERSHOOT_MILES and high >= first - _OVERSHOOT_MILES

    def numbered(self, mile: Mile) -> Located:
        trail, miles = self.trail, mile.numbers
        is_reversed = self._counts_from_far_end(mile)
        if is_reversed:
            miles = [trail.last_mile - number for number in miles]
        if not self.holds(mile.model_copy(update={"numbers": miles})):
            first, last = max(int(trail.first_mile), 0), int(trail.last_mile)
            raise NotFound(
                f"{trail.name} starts near mile {first} and ends near mile {last}. "
                "Ask for the mile again."
            ).told_as(words("place.past_end", trail=trail.name, first=first, last=last))
        heading = self.heading or ("southbound" if miles[0] > miles[-1] else None)
        located = along(trail, miles[0], miles[-1], heading)
        if not is_reversed:
            return located
        end = self.profile.end.names if self.profile.end else words("place.far_end")
        return with_stretch(located, reversed_mile=round(mile.numbers[0], 1), counted_from=end)

    def burning_twin(self, mile: Mile) -> Located | None:
        """Many southbound hikers give northbound miles. If a serious hazard is by that reading
        alone, and nothing rules it out, it is answered as well."""
        is_open = len(mile.numbers) == 1 and not (mile.counted_from or self._last_seen)
        if not (is_open and mile.bound == "southbound"):
            return None
        worded, twin = self.numbered(mile), self.at(mile.numbers[0])
        spots = [Entry("", None, each.place.lat, each.place.lon, 1) for each in (worded, twin)]
        as_worded, otherwise = self.evidence.activity.threats_to(spots)
        return twin if otherwise is Threat.SERIOUS and as_worded is not Threat.SERIOUS else None

    def onward(self, mile: float, ahead_miles: float) -> Located:
        """With no direction known, either way could be ahead."""
        heading = self._known_heading
        back = 0 if heading == "northbound" else ahead_miles
        forth = 0 if heading == "southbound" else ahead_miles
        return along(self.trail, mile - back, mile + forth, heading)

    def senders_mile(self) -> float:
        hints = self.context.hints
        last = hints.place if hints.place and hints.place.kind == "point" else None
        for position in filter(None, (hints.position, last)):
            reach_m = ACCESS_MILES * METRES_PER_MILE
            if (mile := self.trail.mile_within(position.lon, position.lat, reach_m)) is not None:
                return mile
            if position is hints.position:
                raise self.too_far(write_position(position))
        raise NotFound("Their place on the trail is not known. Ask for a mile or coordinates.")

    def too_far(self, name: str) -> NotFound:
        return NotFound(
            f"{name} is not near {self.trail.name}. Ask for a trail mile, a pass or town on the "
            "trail, or coordinates."
        ).told_as(words("place.not_on_trail", trail=self.trail.name))

    def section(self, named: SectionName, clues: Sequence[BaseGeometry]) -> Located:
        """`clues` are other places in the text, which may show the state."""
        letters, listed = named.letters, self.profile.section_list
        runs = [
            [s for s in listed if s.state == code and min(letters) <= s.letter <= max(letters)]
            for code in self.profile.sections
            if named.state in (None, code)
        ]
        runs = [run for run in runs if set(letters) <= {section.letter for section in run}]
        if not runs:
            known = [f"{min(s)}-{max(s)} in {code}" for code, s in self.profile.sections.items()]
            raise NotFound(
                f"No such section of {self.trail.name} is known. "
                + (f"They run {', '.join(known)}." if known else "Ask for a mile or a town.")
            ).told_as(words("place.no_section", trail=self.trail.name))
        options = [self._run(run) for run in runs]
        choices = [
            f"{option.place.name} ({run[0].start} to {run[-1].end})"
            for option, run in zip(options, runs, strict=True)
        ]
        if len(options) == 1 or self.evidence.answer in choices:
            return options[
                dict(zip(choices, (0, 1), strict=False)).get(self.evidence.answer or "", 0)
            ]
        lines = [option.shape.simplify(0.02, preserve_topology=False) for option in options]
        if (settled := nearest_to([*clues, *self.evidence.anchors], lines)) is not None:
            return options[settled]
        question = f"Two states have a {self.trail.name} section with that letter. Ask which."
        raise ask_which(question, choices, [option.place.name for option in options])

    def part(self, ends: tuple[str, str], name: str | None = None) -> Located:
        """The stretch between two of the profile's landmarks."""
        start, end = (_mile_of(self.trail, landmark) for landmark in ends)
        return along(self.trail, start, end, self.heading, name)

    def around(self, entry: Entry) -> Located:
        """The trail's share of an area, or some days' walk each way from a point."""
        trail, where = title_of(self.trail), entry.label
        if entry.kind == "state" and (ends := self.profile.states.get(entry.state or "")):
            return worded(self.part(ends), words("place.trail_in", trail=trail, place=where))
        miles = self.miles_of(entry)
        if not miles:
            raise self.too_far(where)
        if miles[0] < miles[-1]:
            located = along(self.trail, miles[0], miles[-1], self.heading)
            return worded(located, words("place.trail_in", trail=trail, place=where))
        located = along(
            self.trail, miles[0] - _AROUND_MILES, miles[0] + _AROUND_MILES, self.heading
        )
        return worded(located, words("place.trail_near", trail=trail, place=where))

    def between(self, first: Chosen, last: Chosen) -> Located:
        start, end = first.entry, last.entry
        miles = [*self.miles_of(start), *self.miles_of(end)]
        located = along(self.trail, min(miles), max(miles), self.heading)
        if not (start.outline or end.outline):
            names = words("place.between", start=start.name, end=end.name)
            located = worded(located, {k: f"{title_of(self.trail)} {v}" for k, v in names.items()})
        return amended(located, chosen=first.had_rivals or last.had_rivals)

    def stop(self, entries: Sequence[Entry]) -> Chosen | None:
        """Of places with one name, the one by the trail. There, Harts is not in West Virginia."""
        listed = [entry for entry in entries if entry.trail_id == self.trail.id]
        listed = [
            entry for entry in entries if entry.kind == "state" and self.miles_of(entry)
        ] or listed
        near = listed or [entry for entry in entries[:_MOST_NAMESAKES] if self.miles_of(entry)]
        return self.evidence.choose(near) if near else None

    def miles_of(self, entry: Entry) -> list[float]:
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
        mile = trail.mile_within(lon, lat, ACCESS_MILES * METRES_PER_MILE)
        return [] if mile is None else [mile]

    def _counts_from_far_end(self, mile: Mile) -> bool:
        """The wording decides, unless a southbound sender was at or names a place by the other."""
        if mile.counted_from:
            return mile.counted_from == "end"
        last_seen, as_worded = self._last_seen, mile.bound == "southbound"
        if last_seen is None or (mile.bound or self.heading) != "southbound":
            return as_worded
        number = mile.numbers[0]
        readings = [self.trail.point_at(number), self.trail.point_at(self.trail.last_mile - number)]
        reach_miles = _DAYS_AHEAD_MILES if last_seen is self.beside else ACCESS_MILES
        settled = nearest_to([shapely.Point(last_seen.lon, last_seen.lat)], readings, reach_miles)
        return as_worded if settled is None else settled == 1

    def _run(self, run: list[Section]) -> Located:
        letters = "-".join(dict.fromkeys((run[0].letter, run[-1].letter)))
        names = words("place.section", trail=self.trail.name, state=run[0].state, letters=letters)
        return worded(self.part((run[0].start, run[-1].end)), names)


@lru_cache(maxsize=128)
def _mile_of(trail: Trail, name: str) -> float:
    """The mile of a landmark by this year's markers, which move as the trail is rerouted."""
    mark = next(mark for mark in profile_of(trail).landmarks if mark.name == name)
    return round(trail.nearest(mark.lon, mark.lat)[0], 1)
