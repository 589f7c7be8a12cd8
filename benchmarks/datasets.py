"""Times summaries of log rows on the real stack: python -m benchmarks.datasets

Each time is one whole tool call through the API, on a dataset that no worker has read before.
Exits with 1 if a million rows take too long, give a longer result, or are counted wrongly.
"""

import itertools
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.made_up_logs import log_rows
from tests.standins.anthropic import Anthropic
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.twilio import Twilio
from trailtext.records.layer import Layer
from trailtext.runtime import Runtime
from trailtext.sources.log import Logs
from trailtext_api.tools.results import dumps
from trailtext_workers.context import Context
from trailtext_workers.layers import store
from trailtext_workers.retrieved import Retrieved

TARGET_S = 2
SIZES = (1_000, 1_000_000)
TOOLS = {
    "count_logs": {},
    "top_log_causes": {},
    "summarize_dataset": {
        "where": {"level": "error"},
        "groupBy": "process",
        "measures": {"op": "mean", "column": "seconds"},
    },
}
_ORDERS = itertools.count(1000)


def stored(context: Context, rows: pd.DataFrame) -> str:
    order = next(_ORDERS)
    layer = Layer(
        id=f"logs-{order}",
        scope="admin-benchmark",
        source=Logs.name,
        order=order,
        role=Logs.role,
        title=Logs.title,
        task_id=f"benchmark-{order}",
    )
    context.runtime.tables.layers.create(layer)
    # Rows that differ have another hash, so no worker's cache holds them.
    return store(context, layer, Retrieved(rows.assign(seconds=rows["seconds"] + order))).id


def errors_in(result: dict) -> int:
    if "causes" in result:
        return sum(cause["lines"] for cause in result["causes"]) + result.get("otherLines", 0)
    return result["errors"] if "errors" in result else sum(row["count"] for row in result["rows"])


def shape_of(result: dict) -> int:
    """Its length, apart from the digits that larger counts need."""
    return sum(not (letter.isdigit() or letter == ".") for letter in dumps(result))


def main() -> int:
    tables = {size: log_rows(size) for size in SIZES}
    is_quick = is_right = is_level = True
    with (
        tempfile.TemporaryDirectory() as folder,
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
        Service(Path(folder), mirror, anthropic, twilio) as stack,
    ):
        context = Context.open(Runtime.open(stack.settings))
        print("| Tool | Rows | Seconds | Result, bytes |\n|---|--:|--:|--:|")
        for tool, arguments in TOOLS.items():
            shapes = set()
            for size, rows in tables.items():
                dataset_id = stored(context, rows)
                started = time.perf_counter()
                result = stack.tool(tool, "benchmark", datasetId=dataset_id, **arguments)
                seconds = time.perf_counter() - started
                print(f"| `{tool}` | {size:,} | {seconds:.2f} | {len(dumps(result))} |")
                shapes.add(shape_of(result))
                is_quick &= seconds < TARGET_S
                is_right &= errors_in(result) == (rows["level"] == "error").sum()
            is_level &= len(shapes) == 1
    print(f"\nUnder {TARGET_S} s: {is_quick}. Counted rightly: {is_right}.", end=" ")
    print(f"The same size but for digits: {is_level}.")
    return int(not (is_quick and is_right and is_level))


if __name__ == "__main__":
    sys.exit(main())
