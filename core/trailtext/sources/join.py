"""Two datasets as one."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from trailtext.arguments import Names
from trailtext.datasets import LAST, REFERENCE
from trailtext.locales import words
from trailtext.sources.base import Source
from trailtext.style import Words

_KEEP = {"left": "all", "inner": "matched", "anti": "unmatched"}


def _kept(given: Any) -> Any:
    word = str(given).strip().lower()
    return _KEEP.get(word, word)


def _side(name: str) -> AliasChoices:
    return AliasChoices(name, f"{name}Id", f"{name}DatasetId", f"{name}Dataset")


class Join(Source):
    """Add the columns of `right` to the rows of `left`, as a new dataset. Either may be a layer.

    Give `on` to join by key, or `withinMiles` to join each row to the nearest: that adds the
    right's columns as NAME_column, with NAME_miles and NAME_count, where NAME starts its ID.
    For "away from fires", join to wildfires and keep unmatched; retrieve the fires that much
    farther out than the left.
    """

    tool = "join_datasets"
    name = "joined"
    role = "data"
    title: ClassVar[Words] = words("layer.joined_data")
    waits = True

    left: str = Field(LAST, max_length=100, validation_alias=_side("left"), description=REFERENCE)
    right: str = Field(max_length=100, validation_alias=_side("right"))
    on: Names | None = Field(None, validation_alias=AliasChoices("on", "leftOn", "key", "leftKey"))
    """The left's key columns."""
    right_on: Names | None = Field(None, validation_alias=AliasChoices("rightOn", "rightKey"))
    """The right's, if they are named otherwise."""
    within_miles: float | None = Field(
        None, ge=0, le=500, validation_alias=AliasChoices("withinMiles", "radiusMiles", "maxMiles")
    )
    keep: Annotated[Literal["all", "matched", "unmatched"], BeforeValidator(_kept)] = Field(
        "all", validation_alias=AliasChoices("keep", "how")
    )
    """Which of the left's rows."""

    @model_validator(mode="after")
    def _one_way_to_match(self) -> Self:
        self.on, self.right_on = self.on or self.right_on, self.right_on or self.on
        if bool(self.on) == (self.within_miles is not None):
            raise ValueError("give either on, to join by key, or withinMiles, to join by nearness")
        if len(self.on or ()) != len(self.right_on or ()):
            raise ValueError("on and rightOn must name as many columns as each other")
        return self
