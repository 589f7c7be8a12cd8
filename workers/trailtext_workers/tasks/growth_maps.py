"""Turning a map of fires into a map of how one of them has grown."""

from dataclasses import replace

import geopandas as gpd
from rapidfuzz import fuzz, process, utils

from trailtext.hazards import WILDFIRE
from trailtext.locales import say
from trailtext.records.layer import Layer
from trailtext.records.map import GrowthShown, MapRequest
from trailtext.records.told import Told
from trailtext_workers.analysis.growth import history
from trailtext_workers.context import Context
from trailtext_workers.render.scene.model import Scene
from trailtext_workers.tasks.growth_layer import growth_layer

_LEAST_LIKENESS = 85


def with_growth(context: Context, scene: Scene) -> tuple[Scene, GrowthShown | None]:
    """The scene with a layer of perimeters, or with a remark that says why it has none."""
    request, layers = scene.request, list(scene.layers)
    for index in reversed(range(len(layers))):
        record = layers[index].record
        if record.source != WILDFIRE.source or not record.feature_count:
            continue
        fire = _chosen(context, record, request)
        if fire.empty:
            continue
        fire_id, name = fire["id"].iloc[0], fire["name"].iloc[0]
        perimeters = history(context, fire_id)
        layer = growth_layer(record, fire, perimeters, request)
        if layer is None:
            shown = GrowthShown(fire_id=fire_id, name=name, perimeters=min(1, len(perimeters)))
            key = "map.growth.one_perimeter" if len(perimeters) else "map.growth.no_perimeter"
            return replace(scene, remark=say(key, request.language, name=name)), shown
        layers.insert(index + 1, layer)
        first = perimeters.dropna(subset="observed_at").iloc[0]
        shown = GrowthShown(
            fire_id=fire_id,
            name=name,
            perimeters=len(perimeters),
            since=first["observed_at"].to_pydatetime(warn=False),
            first_acres=first["acres"] if first["acres"] > 0 else None,
        )
        title = say("map.growth.title", request.language, name=name)
        others = [hazard for hazard in request.told if hazard.id != fire_id]
        told = [Told(kind=WILDFIRE.name, id=fire_id), *others]
        request = request.model_copy(update={"told": told})
        return replace(scene, layers=layers, title=title, request=request), shown
    return replace(scene, remark=say("map.growth.no_fire", request.language)), None


def _chosen(context: Context, layer: Layer, request: MapRequest) -> gpd.GeoDataFrame:
    """The rows of the fire that was named, else the first told of, else the nearest wildfire."""
    fires = context.features(layer).sort_values("distance_miles", kind="stable")
    if request.fire:
        likeness = process.extractOne(
            request.fire,
            fires["name"].tolist(),
            scorer=fuzz.token_set_ratio,
            processor=utils.default_process,
            score_cutoff=_LEAST_LIKENESS,
        )
        same = fires[fires["name"].str.casefold() == request.fire.casefold()]
        ids = [*same["id"], *([fires["id"].iloc[likeness[2]]] if likeness else [])]
    else:
        listed = set(fires["id"])
        ids = [hazard.id for hazard in request.told if hazard.id in listed]
        ids += fires.loc[fires["kind"] == WILDFIRE.name, "id"].tolist()
    return fires[fires["id"].isin(ids[:1])]
