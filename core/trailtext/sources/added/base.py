"""What the sources that an operator adds have in common, whether by TOML or by a plug-in."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from trailtext.geography.jurisdictions import COVERED
from trailtext.sources.base import AreaSource

EVERYWHERE = "world"
NAME = r"^[a-z][a-z0-9_]{1,29}$"


class AddedSource(AreaSource):
    """One feed that is fetched whole, and cut to the place asked about."""

    coverage: ClassVar[Sequence[str]]
    """Postal codes of states or provinces, "US" or "world". Other places are not covered."""
    refresh_s: ClassVar[float] = 900
    quiet_s: ClassVar[float | None] = None
    """The longest that it goes without a newer `observed_at`. After that it is stale."""
    never_empty: ClassVar[bool] = False
    """A reply with no records at all is an outage."""


def coverage_codes(given: Iterable[object]) -> list[str]:
    """Raises `ValueError` for a code that is not known."""
    codes = [str(code).strip().upper() for code in given]
    if EVERYWHERE.upper() in codes:
        return [EVERYWHERE]
    if unknown := [code for code in codes if code not in {"US", *COVERED}]:
        raise ValueError(f'{unknown[0]} is not "world", "US" or a state\'s or province\'s code')
    return codes
