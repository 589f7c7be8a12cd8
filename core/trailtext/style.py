"""How a layer looks: the part of the MapLibre style spec that both renderers draw."""

from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict

from trailtext.locales import words
from trailtext.types import Language

Words: TypeAlias = dict[Language, str]
"""One phrase in each language. English is always present."""


class StyleLayer(BaseModel):
    """One style-spec layer. Its `source` is the stored layer that it belongs to.

    Paint and layout values are constants: for classes, write one style layer for each, with a
    filter. Sizes are pixels on a 1024-pixel picture that is read at about 400.

    | type | properties |
    |---|---|
    | fill | fill-color, fill-opacity, fill-pattern (hatch, crosshatch, dots) |
    | line | line-color, line-width, line-opacity, line-dasharray |
    | circle | circle-color, circle-radius, circle-opacity, circle-stroke-color, -stroke-width |
    | symbol | icon-image (triangle, square, diamond, cross, hexagon, pentagon, star, wedge), |
    | | icon-size, icon-color, |
    | | text-field (`["get", COLUMN]`), text-size, text-color, symbol-sort-key (`["get", COLUMN]`) |
    | raster | none: it selects the basemap that its `id` names |

    A filter is an expression of `==`, `!=`, `<`, `<=`, `>`, `>=`, `in`, `has`, `!`, `all` and
    `any` over `["get", COLUMN]`, `["geometry-type"]` and literals. A sort key may be negated,
    `["-", ["get", COLUMN]]`, to name the largest first. Circles and icons are drawn at points
    only, and a hazard too small to see counts as a point.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str
    type: Literal["fill", "line", "circle", "symbol", "raster"]
    filter: list[Any] | None = None
    layout: dict[str, Any] = {}
    paint: dict[str, Any] = {}
    metadata: dict[str, Any] = {}
    """What the style spec has no word for.

    - `legend`: `Words` for the legend. Style layers with the same words share one swatch.
    - `labels`: how many rows a style layer with text names at most; 6 unless given.
    - `acres`: a column of acres, printed under each name in the reader's units.
    - `contained`, `observed`: columns of percent contained and of times, printed there too.
    - `details`: columns printed under a told row that is labelled by its legend; `name` by default.
    - `threat`: a map shows the neighbourhood when one of these rows is near the place.
    - `miles`: two columns of trail miles. These rows lie along a trail, and are drawn over it.
    - `destination`: the nearest row is always named, at an arrow if it is out of view.
    - `featured`: these rows alone set the frame.
    - `step`: a title. An animation has a frame for each, which adds that step's style layers.
    - `ended`: these rows are no hazard, so a trail through them is not marked.
    - `minor`: the rows that pass the filter frame the map only if there are no others.
    """


Style: TypeAlias = list[StyleLayer]


def legend_from(key: str) -> dict[str, Any]:
    """The metadata that puts a style layer in the legend, under a message of the catalogues."""
    return {"legend": words(key)}


def legend(en: str, es: str) -> dict[str, Any]:
    """As `legend_from`, for a source that has no catalogue. Other languages get the English."""
    return {"legend": {"en": en, "es": es}}


def where(column: str, value: object) -> list[Any]:
    """The filter for rows whose column has a value."""
    return ["==", ["get", column], value]
