"""A `retrieve_*` tool for each source in the operator's file."""

from functools import cache
from typing import ClassVar

from trailtext.errors import Misconfigured
from trailtext.settings import Settings
from trailtext.sources.added.base import AddedSource
from trailtext.sources.added.listing import Listing, listings
from trailtext.sources.added.styles import default_style

_FILE_REFRESH_S = 30


class Listed(AddedSource):
    listing: ClassVar[Listing]


def listed_sources(settings: Settings) -> dict[str, type[Listed]]:
    """By a description of where each comes from."""
    found = {}
    for number, listing in enumerate(listings(settings)):
        origin = f"{settings.sources_file}: source {listing.name}"
        try:
            listing.headers_with(settings)
        except Misconfigured as error:
            raise Misconfigured(f"{origin}: headers: {error}") from None
        found[origin] = source_of(listing, number)
    return found


def source_of(listing: Listing, number: int = 0) -> type[Listed]:
    return _source(listing.model_dump_json(exclude_none=True), number)


@cache
def _source(as_json: str, number: int) -> type[Listed]:
    """Cached by content, since every job looks its source up and a model is slow to build."""
    entry = Listing.model_validate_json(as_json)

    class Operators(Listed):
        __doc__ = entry.description

        listing = entry
        tool = f"retrieve_{entry.name}_layer"
        name = entry.source_name
        role = entry.role
        title = {"en": entry.title, "es": entry.title_es or entry.title}
        credit = entry.credit
        style = entry.style or default_style(title, number)
        coverage = entry.coverage
        refresh_s = entry.refresh_s or (_FILE_REFRESH_S if entry.file else Listed.refresh_s)
        quiet_s = entry.quiet_s

    return Operators
