"""Which of several places with one name is meant."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import Ambiguous
from trailtext.geography.jurisdictions import JURISDICTIONS
from trailtext.geography.names import key_of
from trailtext.locales import ENGLISH, say, words
from trailtext.reading.place_words import listed
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places.activity import Activity, Threat
from trailtext_workers.places.coverage import MILES_PER_DEGREE

MOST_CHOICES = 4
LOCAL_MILES = 60

# Scores are powers of ten: a place that scores 1 more is ten times as likely to be meant.
_THREAT_SCORES = {Threat.NONE: 0, Threat.MINOR: 0.1, Threat.SERIOUS: 1.2}
_NEARNESS_SCORES = ((LOCAL_MILES, 2.0), (200, 1.2), (400, 0.5))
_CLEAR_LEAD = 0.5
_LIKELY_WITHIN = {Threat.MINOR: 0.8, Threat.SERIOUS: 1.5}
"""How far behind a namesake may be, leaving hazards aside, and still be too likely to pass over."""
_WORTH_SAYING = 0.95
"""A namesake that is farther behind in size goes unmentioned, unless evidence points to it."""
_WELL_KNOWN = 5_000
"""Nobody who is told of a hazard at their town needs to hear of a smaller namesake."""
_CITY = 50_000
_REACH_MILES = 400


@dataclass(frozen=True)
class Chosen:
    entry: Entry
    had_rivals: bool = False


@dataclass(frozen=True)
class Evidence:
    """What, besides a text's own words, tells namesakes apart."""

    activity: Activity
    find_anchors: Callable[[], Iterable[BaseGeometry]]
    answer: str | None = None
    """The choice that the sender picked when asked."""
    home_trail_id: str | None = None

    @cached_property
    def anchors(self) -> list[BaseGeometry]:
        """What the conversation has been about, the most telling first."""
        return list(self.find_anchors())

    @cached_property
    def _local(self) -> dict[tuple[str, float, float], bool]:
        return {}

    def is_local(self, entry: Entry) -> bool:
        """Whether it is by a serious hazard, or by something that the conversation is about."""
        key = entry.kind, entry.lon, entry.lat
        if key not in self._local:
            self._local[key] = self.activity.threat_to(entry) is Threat.SERIOUS or any(
                miles_between(anchor, [spot(entry)])[0] <= LOCAL_MILES for anchor in self.anchors
            )
        return self._local[key]

    def choose(self, entries: Sequence[Entry], clues: Sequence[BaseGeometry] = ()) -> Chosen:
        """`clues` are other places in the same text. Raises `Ambiguous`."""
        if picked := [entry for entry in entries if entry.choice == self.answer]:
            return Chosen(picked[0])
        if len(entries) == 1:
            return Chosen(entries[0])
        anchors = [*clues, *self.anchors]
        if states := [entry for entry in entries if entry.kind == "state"]:
            return self._state_or_city(states[0], entries, anchors)
        sizes = np.array([math.log10(entry.weight) for entry in entries])
        nearness = _nearness(anchors, entries)
        priors = sizes + nearness
        threats = self.activity.threats_to(entries)
        scores = priors + [_THREAT_SCORES[threat] for threat in threats]
        order = np.argsort(-scores, kind="stable")
        best = order[0]
        # A town and the park or lake that it is named for get much the same answer.
        apart = miles_between(spot(entries[best]), spots(entries)) > 12
        rivals = [n for n in order[1:] if apart[n] and not _holds(entries[best], entries[n])]
        threatened = [
            n
            for n in rivals
            if threats[n] > threats[best]
            and (
                priors[best] - priors[n] < _LIKELY_WITHIN[threats[n]]
                or (entries[best].weight < _WELL_KNOWN and nearness[n] >= nearness[best])
                or (threats[n] is Threat.SERIOUS and sizes[best] - sizes[n] < _CLEAR_LEAD)
                or (nearness[n] >= nearness[best] and self.activity.is_at_risk(entries[n]))
            )
        ]
        # To tell of the one that is burning, and say so, comforts nobody.
        close = [n for n in rivals if scores[best] - scores[n] < _CLEAR_LEAD]
        if entries[best].is_by_a_trail and entries[best].trail_id == self.home_trail_id:
            close = [n for n in close if entries[n].is_by_a_trail or threats[n] is Threat.SERIOUS]
        is_burning = threats[best] is Threat.SERIOUS
        is_clear = all(
            threats[n] < threats[best] and (is_burning or sizes[n] < sizes[best]) for n in close
        )
        # Every county has a French Creek, so one that nothing points to is a guess.
        is_a_guess = rivals and not (nearness[best] or is_burning)
        if is_clear and not threatened and not (is_a_guess and is_commonplace(entries[best])):

            def is_worth_saying(n: int) -> bool:
                lead = sizes[best] - sizes[n]
                if nearness[best] > max(nearness[n], 1) and lead >= 0:
                    return False
                if is_burning:
                    return bool(lead < _CLEAR_LEAD and entries[n].weight >= _WELL_KNOWN)
                is_pointed_to = nearness[n] > nearness[best] or threats[n] is Threat.SERIOUS
                return bool(lead < _WORTH_SAYING or is_pointed_to)

            return Chosen(entries[best], any(map(is_worth_saying, rivals)))
        by_a_fire = [n for n in rivals if threats[n]][:1]
        likeliest = dict.fromkeys([best, *threatened, *by_a_fire, *rivals])
        offered = [entries[n] for n in likeliest][:MOST_CHOICES]
        advice = ", or for its state, a nearby town or coordinates" * (len(entries) > MOST_CHOICES)
        raise ask_which(
            f"{len(entries)} places go by that name. Ask which is meant{advice}.",
            [entry.choice for entry in offered],
            [entry.label for entry in offered],
        )

    def _state_or_city(
        self, state: Entry, entries: Sequence[Entry], anchors: list[BaseGeometry]
    ) -> Chosen:
        """Ontario is the province, unless the talk or a serious hazard is beside the city."""
        cities = [e for e in entries if e.weight >= _CITY and not e.outline]
        for city in (city for city in cities if city.state != state.state):
            if _nearness(anchors[:1], [city])[0] >= _NEARNESS_SCORES[0][1]:
                return Chosen(city, had_rivals=True)
            if self.activity.threat_to(city) is Threat.SERIOUS:
                code = JURISDICTIONS[state.state or ""].country
                whole = f"{state.label} ({say(f'jurisdiction.country.{code}', ENGLISH)})"
                message = "A city and a state or province go by that name. Ask which is meant."
                raise ask_which(message, [city.choice, state.choice], [city.label, whole])
        return Chosen(state)


def ask_which(message: str, choices: list[str], short: list[str]) -> Ambiguous:
    """The choices are numbered, so that a digit can answer. `short` gives each in fewer words."""
    if len(choices) == 1:
        return Ambiguous(message, choices).told_as(words("place.confirm", place=short[0]))
    lists = dict.fromkeys(map(tuple, (choices, short, short[:3], short[:2])))
    numbered = ("; ".join(f"{n}) {name}" for n, name in enumerate(names, 1)) for names in lists)
    return Ambiguous(message, choices).told_as(*(words("place.which", choices=c) for c in numbered))


def nearest_to(
    anchors: Iterable[BaseGeometry],
    shapes: Sequence[BaseGeometry],
    reach_miles: float = _REACH_MILES,
) -> int | None:
    """The index of the shape that is clearly nearest to the first anchor that has one."""
    for anchor in anchors:
        miles = miles_between(anchor, shapes)
        best, runner_up = np.sort(miles)[:2]
        if best == 0 < runner_up or (best <= reach_miles and runner_up >= 2 * best + 10):
            return int(miles.argmin())
    return None


def spot(entry: Entry) -> shapely.Point:
    return shapely.Point(entry.lon, entry.lat)


def spots(entries: Sequence[Entry]) -> list[BaseGeometry]:
    coordinates = np.array([(entry.lon, entry.lat) for entry in entries]).reshape(-1, 2)
    return list(np.asarray(shapely.points(coordinates)))


def miles_between(anchor: BaseGeometry, shapes: Sequence[BaseGeometry]) -> np.ndarray:
    """Rough, which is enough to tell near from far."""
    _, south, _, north = anchor.bounds
    scale = np.array([np.cos(np.radians((south + north) / 2)), 1]) * MILES_PER_DEGREE
    flat = shapely.transform(np.array([anchor, *shapes], dtype=object), lambda xy: xy * scale)
    return np.asarray(shapely.distance(flat[0], flat[1:]))


def is_commonplace(entry: Entry) -> bool:
    ending = key_of(entry.name).rpartition(" ")[2]
    return entry.kind == "town" and entry.weight < _CITY and ending in listed("commonplace")


def _holds(area: Entry, place: Entry) -> bool:
    return area.outline is not None and area.shape.intersects(spot(place))


def _nearness(anchors: Sequence[BaseGeometry], entries: Sequence[Entry]) -> np.ndarray:
    """By the first anchor that is near any of them. The clearly nearest gains a little more."""
    points = spots(entries)
    for anchor in anchors:
        miles = miles_between(anchor, points)
        limits, gains = zip(*_NEARNESS_SCORES, strict=True)
        scores = np.select([miles <= limit for limit in limits], gains)
        if scores.any():
            if len(points) > 1 and (nearest := nearest_to([anchor], points)) is not None:
                scores[nearest] += _CLEAR_LEAD
            return scores
    return np.zeros(len(entries))
