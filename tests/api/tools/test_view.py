import itertools
import json

import pytest

from trailtext.datasets import marked
from trailtext.records.layer import Layer
from trailtext.records.place import Place
from trailtext_api.tools.results import fit
from trailtext_api.tools.view import combine, final_dataset, focus

_order = itertools.count()


def place(name, *bbox):
    bbox = bbox * 2 if len(bbox) == 2 else bbox
    return Place(name=name, kind="point", lon=bbox[0], lat=bbox[1], bbox=bbox, timezone="UTC")


ETNA, BEND = place("Etna", -122.9, 41.46), place("Bend", -121.3, 44.06)
PCT = place("PCT", -123.3, 32.6, -116.4, 49)


def layer(source, where, status="queued", location=None):
    order = next(_order)
    return Layer(
        id=f"{source}-{order}",
        source=source,
        order=order,
        role={"trail": "trail", "satellite": "base"}.get(source, "hazard"),
        arguments={"location": location or (where and where.name)},
        title={},
        task_id="",
        place=where,
        status=status,
    )


@pytest.mark.parametrize(
    "added",
    [
        layer("smoke", ETNA),
        layer("smoke", place("41.4600,-122.8900", -122.89, 41.46)),
        layer("trail", PCT),
        layer("satellite", None),
        layer("smoke", ETNA, "unavailable"),
        layer("wildfires", ETNA, "unavailable"),
    ],
)
def test_adding_to_a_map_keeps_its_fires_and_its_place(added):
    fires = layer("wildfires", ETNA)
    assert combine([fires], [added]) == [fires, added]
    assert focus([fires, added]).lat == ETNA.lat


@pytest.mark.parametrize(
    "moved",
    [
        layer("wildfires", BEND),
        layer("smoke", BEND),
        layer("wildfires", BEND, "unavailable"),
        layer("wildfires", None, "not_found", "Atlantis"),
    ],
)
def test_a_new_place_starts_clean_even_when_it_fails(moved):
    assert combine([layer("wildfires", ETNA), layer("trail", PCT)], [moved]) == [moved]


def test_a_repeated_retrieve_replaces_its_original_and_its_failure():
    tries = [
        layer("wildfires", None, "ambiguous"),
        layer("wildfires", ETNA),
        layer("wildfires", ETNA),
    ]
    assert combine([], tries) == tries[-1:]


def test_a_place_that_could_not_be_checked_is_not_hidden_by_another():
    both = [layer("wildfires", ETNA, "unavailable"), layer("wildfires", BEND)]
    assert combine([], both) == both
    assert focus(both) is None


def test_an_oversized_result_is_cut_and_says_so():
    result = fit({"place": "Etna", "nearest": [{"name": "ñ" * 60}] * 40})
    assert len(json.dumps(result)) < 2000
    assert len(result["nearest"]) + result["leftOut"]["nearest"] == 40


def dataset(source, where, status="queued", rows=3, has_geometry=True):
    fields = {"role": "data", "feature_count": rows, "style": marked({}) if has_geometry else []}
    return layer(source, where, status).model_copy(update=fields)


def test_a_dataset_of_another_place_starts_clean_and_one_of_no_place_does_not():
    fires, logs = layer("wildfires", ETNA), dataset("logs", None)
    near, far = dataset("chargers", ETNA), dataset("chargers", BEND)
    assert combine([fires], [near, logs]) == [fires, near, logs]
    assert combine([fires], [far]) == [far]


def test_only_the_end_of_a_chain_is_drawn_and_nothing_if_that_failed_or_is_empty():
    chain = [dataset("chargers", ETNA), dataset("joined", ETNA)]
    assert final_dataset([*chain, dataset("summary", ETNA, has_geometry=False)]) is chain[1]
    assert final_dataset([*chain, dataset("joined", ETNA, "unavailable")]) is None
    assert final_dataset([*chain, dataset("summary", ETNA, rows=0)]) is None
