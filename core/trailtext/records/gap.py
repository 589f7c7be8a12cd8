"""Something that an answer could not take into account, and why."""

from typing import Any, Literal

from pydantic import model_validator

from trailtext.records.base import Value
from trailtext.style import Words


class Gap(Value):
    title: Words
    """Completes "could not check ...": "BC fires", "evacuations in WA"."""
    reason: Literal["unavailable", "not_covered"] = "unavailable"
    """An outage may end. Ground that no source covers stays unknown."""

    @model_validator(mode="before")
    @classmethod
    def _from_bare_title(cls, given: Any) -> Any:
        """Records of format version 1 hold only the title."""
        return {"title": given} if isinstance(given, dict) and "en" in given else given


def distinct(gaps: list[Gap]) -> list[Gap]:
    return list({(gap.title["en"], gap.reason): gap for gap in gaps}.values())
