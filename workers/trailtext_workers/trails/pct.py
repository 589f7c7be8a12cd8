"""The Pacific Crest Trail with its sections, states and road crossings."""

from dataclasses import dataclass, replace
from functools import lru_cache

from trailtext.errors import Pending, Unavailable
from trailtext.geography.landmarks import Landmark, landmarks
from trailtext_workers.context import Context
from trailtext_workers.feeds import pcta, snapshots
from trailtext_workers.geometry.trail import Crossing, Trail

_SECTION_ENDS = {
    "CA": {
        "A": "Warner Springs",
        "B": "San Gorgonio Pass",
        "C": "Cajon Pass",
        "D": "Agua Dulce",
        "E": "Tehachapi Pass",
        "F": "Walker Pass",
        "G": "Crabtree Junction",
        "H": "Tuolumne Meadows",
        "I": "Sonora Pass",
        "J": "Echo Lake",
        "K": "Donner Summit",
        "L": "Sierra City Trailhead",
        "M": "Belden",
        "N": "Burney Falls",
        "O": "Castle Crags",
        "P": "Etna Summit",
        "Q": "Seiad Valley",
        "R": "Siskiyou Summit",
    },
    "OR": {
        "B": "Fish Lake Trailhead",
        "C": "Cascade Crest",
        "D": "Willamette Pass",
        "E": "McKenzie Pass",
        "F": "Barlow Pass",
        "G": "Cascade Locks",
    },
    "WA": {
        "H": "White Pass",
        "I": "Snoqualmie Pass",
        "J": "Stevens Pass",
        "K": "Rainy Pass",
        "L": "Northern Terminus",
    },
}
_SOUTH_END = "Southern Terminus"
STATE_ENDS = {
    "CA": (_SOUTH_END, "Oregon Border"),
    "OR": ("Oregon Border", "Cascade Locks"),
    "WA": ("Cascade Locks", "Northern Terminus"),
}


@dataclass(frozen=True)
class Section:
    state: str
    letter: str
    start: str
    end: str

    @property
    def label(self) -> str:
        return f"{self.state} Section {self.letter}"


def _chain() -> list[Section]:
    chain: list[Section] = []
    for state, ends in _SECTION_ENDS.items():
        for letter, end in ends.items():
            chain.append(Section(state, letter, chain[-1].end if chain else _SOUTH_END, end))
    return chain


SECTIONS = _chain()


def load(context: Context) -> Trail:
    """Raises `Pending` while the first snapshot is fetched, and `Unavailable` if there is none."""
    snapshot = snapshots.read(context, pcta.PCT)
    return context.cached(
        "trail:pct", snapshot.version, lambda: _with_crossings(pcta.unpack(snapshot.frame))
    )


def if_fetched(context: Context) -> Trail | None:
    """The trail if it is to hand. Never waits or fails."""
    status = context.runtime.tables.feeds.get(pcta.PCT.name)
    try:
        return load(context) if status and status.blob else None
    except (Pending, Unavailable):
        return None


@lru_cache(maxsize=128)
def mile_of(trail: Trail, name: str) -> float:
    """The mile of a listed place by this year's markers, which move as the trail is rerouted."""
    return _snapped(trail, next(mark for mark in landmarks() if mark.name == name))


def _snapped(trail: Trail, mark: Landmark) -> float:
    return round(trail.nearest(mark.lon, mark.lat)[0], 1)


def _with_crossings(trail: Trail) -> Trail:
    crossings = []
    for mark in landmarks():
        if mark.road and mark.mile is not None:
            around = trail.between(mark.mile - 30, mark.mile + 30)
            mile, off_m = around.nearest(mark.lon, mark.lat)
            if off_m <= 2 * mark.precision_m:
                crossings.append(Crossing(mark.road, round(mile, 1), mark.name))
    return replace(trail, crossings=tuple(sorted(crossings, key=lambda crossing: crossing.mile)))
