"""When silence from a watch means nothing: its feeds are down, or the service itself was off."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from trailtext.records.watch import Memory, Watch
from trailtext_workers.watches.topics import FIRE, topic_of

BLIND = "blind"
"""Starts the keys, in `Memory.told`, of the topics whose outage has been told."""
OFF = "off:"
"""The key whose value is the start of the last downtime told, in epoch seconds."""


class Downtime(NamedTuple):
    """The last long stretch in which no sweep ran."""

    start: datetime
    end: datetime


@dataclass
class Blindness:
    """What one sender's watches cannot see and have not been told, gathered for one message."""

    patience: timedelta
    downtime: Downtime | None
    untold: list[tuple[Watch, str, datetime]] = field(default_factory=list)
    """Each watch and topic, and when its data was last good."""

    def note(self, watch: Watch, memory: Memory, outages: dict[str, datetime]) -> bool:
        """Returns whether the memory changed, by forgetting an outage that has ended."""
        if memory.lost_since:
            outages = outages | {FIRE: memory.lost_since}
        keys = {f"{BLIND}:{topic}": topic for topic in outages}
        ended = [key for key in memory.told if topic_of(key) == BLIND and key not in keys]
        for key in ended:
            del memory.told[key]
        self.untold += [(watch, t, outages[t]) for key, t in keys.items() if key not in memory.told]
        return bool(ended)

    def due_at(self) -> datetime | None:
        """Feeds are always late just after a downtime, so patience starts again at its end."""
        restarts = [self.downtime.end] if self.downtime else []
        starts = (max(since, watch.created_at, *restarts) for watch, _, since in self.untold)
        first = min(starts, default=None)
        return first and first + self.patience

    def unwarned(self, watches: Iterable[tuple[Watch, Memory]]) -> list[Watch]:
        """The watches that were unchecked through much of the downtime, and have not heard so."""
        if (downtime := self.downtime) is None:
            return []
        return [
            watch
            for watch, memory in watches
            if watch.created_at + self.patience < downtime.end
            and memory.told.get(OFF) != downtime.start.timestamp()
        ]
