"""A `retrieve_*` tool for each source in the operator's file."""

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from trailtext import hazards
from trailtext.errors import Misconfigured
from trailtext.settings import Settings
from trailtext.sources.base import AreaSource, Source
from trailtext.sources.listed_style import default_style
from trailtext.sources.listing import Listing, listings
from trailtext.style import Words

_RESERVED = {kind.name for kind in hazards.BUILT_IN}
"""A source's name is its rows' kind, and replies give these kinds a meaning of their own."""


class Listed(AreaSource):
    listing: ClassVar[Listing]


def listed_sources(settings: Settings, built_in: Sequence[type[Source]]) -> list[type[Source]]:
    found: list[type[Source]] = [
        _source(item.model_dump_json(), number) for number, item in enumerate(listings(settings))
    ]
    for source in found:
        if source.name in _RESERVED or any(
            source.name == other.name or source.tool == other.tool for other in built_in
        ):
            raise Misconfigured(
                f"{settings.sources_file}: source {source.name}: name: a built-in source has it."
            )
    return found


def title_of(listing: Listing) -> Words:
    return {"en": listing.title, "es": listing.title_es or listing.title}


@cache
def _source(as_json: str, number: int) -> type[Listed]:
    """Cached by content, since every job looks its source up and a model is slow to build."""
    entry = Listing.model_validate_json(as_json)

    class Operators(Listed):
        __doc__ = entry.description

        listing = entry
        tool = f"retrieve_{entry.name}_layer"
        name = entry.name
        role = entry.role
        title = title_of(entry)
        credit = entry.credit
        style = entry.style or default_style(title_of(entry), number)

    return Operators
