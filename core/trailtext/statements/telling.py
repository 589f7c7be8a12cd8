"""Where a hazard lies and when it was seen, in words that every kind shares."""

from dataclasses import dataclass

from trailtext.hazards import ALERT, CLOSURE, ORDER, HazardKind
from trailtext.queries.hazard import Hazard
from trailtext.records.place import FIRE_REF, Place
from trailtext.statements.voice import Voice

CLOSE_MILES = 5
"""Nearer than this, the straight line matters more than the miles of trail."""


@dataclass(frozen=True)
class Telling:
    """A hazard as one reader is told it, seen from one place."""

    hazard: Hazard
    kind: HazardKind
    place: Place
    voice: Voice
    names_place: bool = False
    """Whether each sentence names the place, as it must when no other does."""
    most_figures: int = 2
    """Of a fire's size and containment. Fewer where another sentence gives them."""
    tells_containment: bool = False
    """It was asked for, so shortening drops the size first."""
    may_have_left: bool = False
    """The reader asks about going back, so "leave now" would miss the point."""
    is_for_another: bool = False
    """The reader asks about someone else's walk."""

    def where(self, *, landmark: bool = False) -> str:
        """From the trail for someone who is following one, and otherwise from the place."""
        hazard, voice = self.hazard, self.voice
        name = voice.place(self.place, landmark=landmark)
        of = name if self.names_place and self.can_name_place else None
        if self._is_told_by_trail and hazard.crosses_miles:
            words = self._on_trail()
        elif self._is_told_by_trail:
            words = self._off_trail()
        else:
            if hazard.miles > 0:
                words = voice.away(hazard.miles, hazard.direction, of)
            elif self.place.kind == "point":
                words = voice.say("where.at", place=of or voice.place(self.place))
            else:
                words = voice.say("where.in", place=of) if of else voice.say("where.in_the_area")
            words += f", {self._on_trail()}" if hazard.crosses_miles and self.place.stretch else ""
        return words + self.along()

    def briefly(self) -> str:
        """A distance, and the age without which a distance is never given."""
        hazard, voice = self.hazard, self.voice
        if self.place.kind == "trail" and hazard.crosses_miles:
            lies = voice.say("where.at_mile", miles=voice.mile(*hazard.crosses_miles))
        elif hazard.miles and self.place.kind == "trail" and hazard.trail_mile is not None:
            lies = self._off_trail()
        elif hazard.miles:
            lies = voice.away(hazard.miles, hazard.direction)
            if self.place.kind == "point" and abs(ahead := hazard.miles_ahead or 0) >= 1:
                lies += f", {voice.say('along.briefly.' + ('ahead' if ahead > 0 else 'behind'))}"
        else:
            lies = self.here()
        age = hazard.observed_at and voice.say("hazard.age", age=voice.age(hazard.observed_at))
        return f"{lies} ({age})" if age else lies

    def here(self) -> str:
        return self.voice.say("where.here" if self.place.kind == "point" else "where.in_the_area")

    def covered(self) -> str:
        runs = filter(None, [self.hazard.crosses_miles, *self.hazard.also_crosses[:2]])
        return self.voice.listed([self.voice.mile(*run) for run in runs])

    def along(self) -> str:
        """How far up or down the trail it is, to follow other words."""
        hazard, voice, stretch = self.hazard, self.voice, self.place.stretch
        miles = hazard.miles_ahead
        if not miles or stretch is None or (abs(miles) < 1 and not hazard.crosses_miles):
            return ""
        far = voice.distance(abs(miles))
        if self.place.kind == "point":
            side = voice.say(f"along.{self._side}", distance=far)
            if hazard.crosses_miles or self._is_told_by_trail:
                return f", {side}"
            off = voice.distance(hazard.off_trail_miles or 0)
            return f", {voice.say('along.off_trail', off=off, side=side)}"
        if self.place.given_as == "name":
            return ""  # The reader could be on either side of a stretch that is only named.
        # Someone could be anywhere on a stretch, so its distances are from where they started.
        start = stretch.to_mile if stretch.heading == "southbound" else stretch.from_mile
        key = "along.back" if miles < 0 else "along.onward"
        return f", {voice.say(key, distance=far, mile=voice.mile(start))}"

    @property
    def _side(self) -> str:
        behind = "behind_them" if self.is_for_another else "behind"
        return behind if (self.hazard.miles_ahead or 0) < 0 else "ahead"

    def when(self) -> str | None:
        return self.voice.time(self.hazard.observed_at) if self.hazard.observed_at else None

    def unlisted(self) -> str | None:
        return self.voice.say("hazard.unlisted") if self.hazard.unlisted_at else None

    def _off_trail(self) -> str:
        hazard, mile = self.hazard, self.voice.mile(self.hazard.trail_mile or 0)
        return self.voice.away(hazard.off_trail_miles or 0, hazard.off_trail_direction, mile)

    def _on_trail(self) -> str:
        trail = self.place.stretch.trail_name if self.place.stretch else ""
        return self.voice.say("where.on_trail", trail=trail, miles=self.covered())

    @property
    def _is_told_by_trail(self) -> bool:
        hazard = self.hazard
        is_ahead = (hazard.miles_ahead or 0) >= 1 and hazard.miles > CLOSE_MILES
        return hazard.trail_mile is not None and (self.place.kind == "trail" or is_ahead)

    @property
    def is_the_place(self) -> bool:
        """Whether it is the fire that other things are being measured from."""
        return self.place.ref == FIRE_REF + self.hazard.id

    @property
    def can_name_place(self) -> bool:
        """Whether its sentence has a natural spot for the place's name."""
        hazard = self.hazard
        if hazard.kind == ORDER.name and not hazard.miles:
            return True
        is_alert_here = hazard.kind == ALERT.name and not hazard.miles
        is_closed_trail = hazard.kind == CLOSURE.name and hazard.crosses_miles is not None
        return not (self._is_told_by_trail or is_alert_here or is_closed_trail)
