"""What a kind of hazard is. The defaults suit a kind about which nothing else is known."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Self

from trailtext.locales import words
from trailtext.style import Words
from trailtext.types import Language

DEFAULT_RANK = 35


@dataclass(frozen=True)
class WatchRule:
    """When a hazard of a kind is news to a watch."""

    within_miles: float | None = None
    """How near it must be. None means anywhere in the watch's radius."""
    urgent_miles: float | None = 1
    """This near, it is never held back by the daily cap. None if it always can be."""
    tells_existing: bool = True
    """Whether one that is already there when a watch starts is news."""
    new_again_after: timedelta | None = timedelta(days=1)
    """One that returns after this long off its feed is news again. None if it never is."""


@dataclass(frozen=True, eq=False)
class HazardKind:
    name: str
    """The value of `Hazard.kind`, and of the `kind` column in its source's rows."""
    one: Words
    many: Words
    """Its nouns, as they stand in the middle of a sentence."""
    cues: dict[Language, tuple[str, ...]] = field(default_factory=dict)
    """Lower-case whole words and phrases that show that a text asks about it."""
    rank: int = DEFAULT_RANK
    """Lower is told first. An evacuation order is 10, a wildfire 20 and smoke 70."""
    watch: WatchRule | None = WatchRule()
    """None if watches ignore it."""
    check_miles: float | None = 30
    """How far around every place answered it is looked for, asked about or not. None if the
    place check leaves it out."""
    minor_below: float | None = None
    """One whose `severity` is lower is told only to someone who asks about this kind."""
    statuses: dict[str, Words] = field(default_factory=dict)
    """How each value of `status` is told. Any other is quoted as the source gives it."""
    advice: Words | None = None
    """A sentence that follows one, room permitting."""
    source: str = ""
    """The name of the source that fetches it. The registry fills this and `tool` for a kind
    that a source declares."""
    tool: str = ""

    @classmethod
    def from_catalogue(cls, name: str, **fields: Any) -> Self:
        """With the messages `kind.NAME` (a plural) and `kind.NAME.cues` (separated by commas)."""
        cues = {
            language: tuple(cue.strip() for cue in listed.split(","))
            for language, listed in words(f"kind.{name}.cues").items()
        }
        one, many = (words(f"kind.{name}", count=count) for count in (1, 2))
        return cls(name, one, many, cues, **fields)
