"""The arguments of `generate_map` and `view_map`, and what they ask of the renderer."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from trailtext.arguments import Arguments, Location, Names
from trailtext.errors import BadInput
from trailtext.queries.base import present
from trailtext.records.layer import Layer
from trailtext.records.map import Map, MapRequest, MapStyle
from trailtext.records.place import Position
from trailtext.types import Json
from trailtext_api.tools.caller import recent_position
from trailtext_api.tools.view import LayersInView, final_dataset, focus

_ZOOM_STEPS = {"in": 1, "out": -1}
_MIN_ZOOM, _MAX_ZOOM = 2, 18
_STYLE_WORDS = {
    "contrast": r"contrast|low|lite|small",
    "satellite": r"sat|imagery|aerial",
    "terrain": r"terrain|3d|tilt",
    "topo": r"topo|outdoor|default|normal|standard|street",
}


def _style_name(given: Any) -> Any:
    text = str(given).lower()
    return next((style for style, words in _STYLE_WORDS.items() if re.search(words, text)), given)


class GenerateMap(Arguments):
    """Draw the stack as a map and attach it to the reply. It takes no data. The last map's layers
    are kept unless the place has changed, so a follow-up such as "zoom in" needs no retrieve.
    Of the datasets, only the newest with geometry is drawn.
    """

    tool = "generate_map"
    waits = True

    zoom: Annotated[float, Field(ge=0, le=22)] | Literal["in", "out"] | None = None
    """A step from the last map, or a zoom level (7 is a state, 12 a valley). Usually left out."""
    style: Annotated[MapStyle, BeforeValidator(_style_name)] | None = None
    """contrast is a small picture for one bar of signal."""
    center: Location | None = None
    layer_ids: Names | None = None
    """Draw only these."""
    growth: bool | None = None
    """Show how a fire has grown: its earlier perimeters, with dates."""
    animate: bool = False
    """Send that growth as a GIF."""
    fire: Annotated[str, Field(max_length=80)] | None = None
    """That fire's name. By default, the one that the answer leads with."""

    def request(self, view: LayersInView, named: list[Layer]) -> MapRequest:
        """`named` are the caller's layers among `layer_ids`."""
        layers = self._layers(view, named)
        place = focus(layers)
        if all(layer.role in ("data", "base") for layer in layers):
            place = next((layer.place for layer in reversed(layers) if layer.place), None)
        last = view.last_map
        carried = last and {layer.id for layer in layers} & set(last.request.layer_ids)
        if last is None or not carried:
            center, zoom, style = None, None, None
        else:
            center, zoom, style = last.request.center, last.request.zoom, last.request.style
            # A frame that was chosen for other hazards might hide the new ones.
            new_hazard = any(la.role == "hazard" and la.id not in carried for la in layers)
            if new_hazard or place != last.request.place:
                center, zoom = None, None
            if any(layer.role == "base" and layer.id not in carried for layer in layers):
                style = None
        if self.style in ("topo", "contrast"):
            layers = [layer for layer in layers if layer.role != "base"] or layers
        if isinstance(self.zoom, str):
            zoom = last.drawn.zoom + _ZOOM_STEPS[self.zoom] if last else None
        elif self.zoom is not None:
            zoom = self.zoom
        # "Zoom in" keeps a growth map, but a new question about hazards does not.
        repeated = (
            last.request if last and all(la.id in last.request.layer_ids for la in layers) else None
        )
        growth = bool(repeated and repeated.growth) if self.growth is None else self.growth
        fix = recent_position(view.conversation)
        return MapRequest(
            layer_ids=[layer.id for layer in layers],
            place=place,
            position=fix and Position(lat=fix.lat, lon=fix.lon),
            position_is_own=fix is None or fix.is_own,
            center=self.center or center,
            zoom=None if zoom is None else min(max(zoom, _MIN_ZOOM), _MAX_ZOOM),
            style=self.style or style or "topo",
            growth=growth or self.animate,
            animate=self.animate,
            fire=self.fire or (repeated.fire if repeated else None),
            language=view.conversation.language,
            units=view.conversation.units,
        )

    def _layers(self, view: LayersInView, named: list[Layer]) -> list[Layer]:
        layers = view.layers
        if self.layer_ids:
            if unknown := sorted(set(self.layer_ids) - {layer.id for layer in named}):
                in_view = ", ".join(view.ids) or "none"
                raise BadInput(f"There is no layer {unknown[0][:40]!r}. In view: {in_view}.")
            layers = sorted({layer.id: layer for layer in named}.values(), key=lambda la: la.order)
            if plain := [layer.id for layer in layers if not layer.style]:
                raise BadInput(f"{plain[0]} has no geometry, so it cannot be drawn.")
        else:
            result = final_dataset(layers)
            layers = [layer for layer in layers if layer.role != "data" or layer is result]
        drawable = any(layer.place or (layer.blob and layer.feature_count) for layer in layers)
        if not layers or not (drawable or self.center):
            raise BadInput("There is nothing to draw yet. Call a retrieve tool for a place first.")
        return layers


class ViewMap(Arguments):
    """Look at a small copy of the last map, to answer a question about the picture itself.
    Never read a distance off it.
    """

    tool = "view_map"
    waits = True


def map_result(public_url: str, drawn_map: Map) -> Json:
    growth = drawn_map.drawn.growth
    return present(
        mapUrl=drawn_map.url(public_url),
        zoom=round(drawn_map.drawn.zoom, 1),
        layers=drawn_map.request.layer_ids,
        fire=growth and growth.name,
        perimeters=growth and growth.perimeters,
    )
