"""Food, fuel and other amenities."""

import re
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from pydantic import BeforeValidator

from trailtext.datasets import marked
from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, Words

Need: TypeAlias = Literal["food", "groceries", "fuel", "lodging", "toilets", "water", "medical"]

_WORDS: dict[Need, str] = {
    "food": "food|restaurant|cafe|coffee|eat",
    "groceries": "grocer|market|store",
    "fuel": "fuel|gas",
    "lodging": "lodg|[hm]otel|hostel",
    "toilets": "toilet|restroom|bathroom",
    "water": "water",
    "medical": "medic|hospital|clinic|pharmac",
}


def _need(given: Any) -> Any:
    text = str(given).lower()
    return next((need for need, words in _WORDS.items() if re.search(words, text)), given)


class Amenities(AreaSource):
    """Fetch OpenStreetMap's amenities of one kind as the dataset "amenities", nearest first.

    Columns: id, name, kind, hours, distance_miles, direction.
    """

    tool = "retrieve_amenities"
    name = "amenities"
    role = "data"
    title: ClassVar[Words] = words("layer.amenities")
    credit = "© OpenStreetMap contributors"
    style: ClassVar[Style] = marked(title, "#00695c")

    kind: Annotated[Need, BeforeValidator(_need)] = "food"
