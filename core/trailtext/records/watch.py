"""A watch, and what its owner has been told."""

from datetime import UTC, datetime
from typing import Literal, TypeAlias

from pydantic import AwareDatetime, Field

from trailtext.records.base import Record, Value, now
from trailtext.records.place import Place
from trailtext.records.told import Told

Ending: TypeAlias = Literal["expired", "stopped", "opted_out", "blocked"]
WatchState: TypeAlias = Literal["active", Ending]

NEVER = datetime(9000, 1, 1, tzinfo=UTC)


class Watch(Record):
    """`id` comes from the owner and the place, so asking twice makes one watch."""

    place: Place
    codes: list[str]
    """The states or provinces that the place lies in. They say which feeds it depends on."""
    radius_miles: float
    ends_at: AwareDatetime
    state: WatchState = "active"
    ahead_miles: float | None = None
    """Set if it moves with its owner. `place` is then this much trail ahead of them."""
    moved_at: AwareDatetime = Field(default_factory=now)
    """A position from before this has been followed already."""

    @property
    def is_live(self) -> bool:
        return self.state == "active" and self.ends_at > now()


class Memory(Value):
    """What one watch need not say again."""

    told: dict[str, float] = {}
    """Each hazard's key, and how many miles off it was."""
    gone_since: dict[str, AwareDatetime] = {}
    """Told hazards that their feeds no longer list."""
    lost_since: AwareDatetime | None = None
    """Since when its trail has been unavailable, so that nothing could be measured."""


class Alert(Value):
    """A message that counts as told, but is not yet known to have left in time."""

    id: str
    """Also its message's ID."""
    at: AwareDatetime
    body: str
    before: dict[str, dict[str, float | None]]
    """By watch, the entries of `told` that it replaced. They go back if it goes stale."""
    map_of: str | None = None
    """The watch whose map follows the words."""
    shown: list[Told] = []
    """The hazards that the words name, which the map must show."""


class Watcher(Record):
    """One sender's side of all their watches. `id` is their scope.

    An alert and the knowledge that it advances are one write of this record.
    """

    revision: int = 0
    due_at: AwareDatetime = Field(default_factory=now)
    """When it needs a look even if no snapshot has changed."""
    memories: dict[str, Memory] = {}
    """By watch. A watch is checked only once it has one."""
    alerts: list[Alert] = []
    counted: list[AwareDatetime] = []
    """When each alert went that counts against the daily cap."""

    @property
    def sorted_at(self) -> datetime:
        return self.due_at

    def wake(self) -> None:
        """Have the next sweep look, and make one that is looking now start again."""
        self.revision, self.due_at = self.revision + 1, now()
