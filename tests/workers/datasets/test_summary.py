import json

import numpy as np
import pandas as pd
import pytest

from tests.workers.datasets.shelf import points
from trailtext.errors import BadInput, Unavailable
from trailtext.sources.summary import Summary
from trailtext_workers.sources.summary import summarize

SUMMARIZE = "summarize_dataset"
PACIFIC = "America/Los_Angeles"


def table(seed, size=300):
    random = np.random.default_rng(seed)
    minutes = pd.to_timedelta(random.integers(0, 60 * 24 * 12, size), unit="min")
    frame = pd.DataFrame(
        {
            "network": pd.Series(random.choice(["a", "b", "c", "d"], size), dtype="str"),
            "ports": pd.array(random.integers(0, 5, size), dtype="Int64"),
            "kw": random.normal(100, 80, size),
            # Across the night on which the clocks go back.
            "seen": pd.Timestamp("2026-10-26", tz="UTC") + minutes,
        }
    )
    return frame.mask(random.random(frame.shape) < 0.15).assign(row=np.arange(size))


def summary(frame, **arguments):
    return summarize(frame, Summary.model_validate(arguments), PACIFIC)[0].reset_index(drop=True)


@pytest.mark.parametrize("seed", range(8))
def test_groups_agree_with_pandas(seed):
    frame, ops = table(seed), ["sum", "mean", "median", "min", "max", "count"]
    measures = [{"op": op, "column": "kw"} for op in ops] + [{"op": "distinct", "column": "ports"}]
    keys = ["network", "ports"]
    ours = summary(frame, where="row >= 40", groupBy=keys, measures=measures, sortBy=keys)
    groups = frame[frame["row"] >= 40].groupby(keys, dropna=False)
    theirs = groups.agg(
        count=("row", "size"),
        **{f"{op}_kw": ("kw", op) for op in ops},
        distinct_ports=("ports", "nunique"),
    ).reset_index()
    theirs["sum_kw"] = theirs["sum_kw"].mask(theirs["count_kw"] == 0)
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False)


@pytest.mark.parametrize(
    ("where", "expression"),
    [
        ({"network": "A"}, lambda f: f["network"] == "a"),
        ({"column": "network", "op": "ne", "value": "a"}, lambda f: f["network"] != "a"),
        ({"column": "ports", "op": "in", "value": ["1", 3]}, lambda f: f["ports"].isin([1, 3])),
        (["kw < -0.5", "Ports>0"], lambda f: (f["kw"] < -0.5) & (f["ports"] > 0)),
        ('[{"column": "kw", "op": "missing"}]', lambda f: f["kw"].isna()),
        ({"column": "network", "op": "contains", "value": "."}, lambda f: f["row"] < 0),
        ("seen >= 2026-11-02", lambda f: f["seen"] >= pd.Timestamp("2026-11-02", tz=PACIFIC)),
    ],
)
def test_filters_and_ranks_agree_with_pandas(where, expression):
    frame = table(1)
    ours = summary(frame, where=where, sortBy=["-ports", "kw asc"], limit="25")
    theirs = frame[expression(frame)].sort_values(["ports", "kw"], ascending=[False, True])
    assert ours["row"].tolist() == theirs["row"].tolist()[:25]


@pytest.mark.parametrize(
    ("every", "rule"), [("hour", "h"), ("day", "D"), ("week", "W-MON"), ("month", "MS")]
)
def test_counts_by_time_agree_with_pandas(every, rule):
    frame = table(2, 2000).dropna(subset="seen")
    local = frame.set_index(frame["seen"].dt.tz_convert(PACIFIC)).sort_index()
    theirs = local.resample(rule, closed="left", label="left").size()
    ours = summary(frame, every=every)
    assert dict(zip(ours[every], ours["count"], strict=True)) == theirs[theirs > 0].to_dict()


def test_no_rows_are_counted_as_none():
    counted = summary(table(3), where="row < 0", measures=["count", {"op": "sum", "column": "kw"}])
    assert counted["count"].tolist() == [0] and counted["sum_kw"].isna().all()
    assert summary(table(3), where="row < 0", groupBy="network").empty


def test_a_long_id_is_found_exactly():
    frame = pd.DataFrame({"id": pd.array([2**62, 2**62 + 1, None], dtype="Int64")})
    assert summary(frame, where={"id": str(2**62 + 1)})["id"].tolist() == [2**62 + 1]


def test_numbers_that_came_as_text_compare_as_numbers():
    frame = pd.DataFrame({"kw": ["7", "150", None], "open": [True, None, False]})
    assert summary(frame, where={"column": "kw", "op": ">", "value": 50})["kw"].tolist() == ["150"]
    assert summary(frame, where="kw > 50")["kw"].tolist() == ["150"]
    assert summary(frame, where="open = yes")["kw"].tolist() == ["7"]
    assert summary(frame, measures={"op": "sum", "column": "kw"})["sum_kw"].tolist() == [157]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"groupBy": "colour"}, "The columns are: network, ports, kw, seen, row"),
        ({"where": "kw > lots"}, "kw holds numbers"),
        ({"where": "seen > yesterday"}, "ISO 8601"),
        ({"measures": {"op": "mean", "column": "network"}}, "network does not hold numbers"),
        ({"every": "day", "timeColumn": "kw"}, "Those here are: seen"),
    ],
)
def test_a_mistake_says_how_to_mend_it(arguments, said):
    with pytest.raises(BadInput, match=said):
        summary(table(4), **arguments)


def test_a_receipt_stays_small_and_says_what_it_left_out(shelf):
    shelf.put("notes", pd.DataFrame({"text": [f"{n} {'ñ' * 900}" for n in range(500)]}))
    receipt, rows = shelf.run(SUMMARIZE, groupBy="text", limit=200)
    assert len(json.dumps(receipt)) < 2000 and "leftOut" not in receipt
    assert (receipt["inputRows"], receipt["beyondLimit"], receipt["rowCount"]) == (500, 300, 200)
    assert 0 < len(receipt["rows"]) == len(rows) - receipt["rowsNotShown"]


def test_chosen_rows_keep_their_geometry_and_names(shelf):
    shelf.put(
        "chargers", points(("A", 1, 1), ("B", 2, 2), ("B2", 2, 2), id=[1, 2, 2], kw=[5, 9, 7])
    )
    receipt, rows = shelf.run(SUMMARIZE, sortBy="-kw", onePer="id", columns="kw")
    assert receipt["rows"] == [{"name": "B", "kw": 9}, {"name": "A", "kw": 5}]
    assert rows.geometry.x.tolist() == [2, 1]


def test_a_chain_never_skips_a_step_that_failed(shelf):
    shelf.put("chargers", points(("A", 1, 1)))
    shelf.put("joined", None, status="unavailable")
    with pytest.raises(Unavailable, match="joined-1 is unavailable"):
        shelf.run(SUMMARIZE)
