"""Long trails whose OpenStreetMap relations are known, so that they need no search."""

from typing import NamedTuple

from trailtext_workers.trails.names import essence, words


class Known(NamedTuple):
    name: str
    initials: str
    relation: int


LONG_TRAILS = (
    Known("Appalachian Trail", "AT", 156553),
    Known("Arizona Trail", "AZT", 2804113),
    Known("Colorado Trail", "CT", 3445384),
    Known("Continental Divide Trail", "CDT", 921198),
    Known("John Muir Trail", "JMT", 1244828),
    Known("Pacific Northwest Trail", "PNT", 3718820),
    Known("Tahoe Rim Trail", "TRT", 3094865),
)


def known(name: str) -> Known | None:
    for trail in LONG_TRAILS:
        if essence(name) in (essence(trail.name), words(trail.initials)):
            return trail
    return None
