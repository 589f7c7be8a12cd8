"""What a model reads, against the data that stays on the server: python -m benchmarks.tokens

Three jobs run on the real stack, on made-up data of three sizes. "Here" is every tool call and
result of the job. "Passed through" is the retrieved data read once, as GeoJSON, or as CSV for logs.
Tokens are estimates, from bytes.
"""

import random
import tempfile
from pathlib import Path

from benchmarks.made_up_logs import log_rows
from tests.standins.anthropic import Anthropic
from tests.standins.arcgis import perimeter
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.twilio import Twilio
from trailtext.runtime import Runtime
from trailtext.stores.log_lines import STREAMS, LogLines
from trailtext_api.tools.results import dumps
from trailtext_cli.commands.demo import BYTES_PER_TOKEN
from trailtext_cli.sample.outline import outline, shifted
from trailtext_cli.sample.roadside import Roadside, Station

LEAVENWORTH = (-120.66, 47.6)
NEAR = {"location": "Leavenworth, WA"}
MAP = [
    ("retrieve_wildfire_layer", {"location": "Leavenworth, WA", "radiusMiles": 150}),
    ("retrieve_trail_layer", {"trailName": "PCT WA Section J"}),
    ("generate_map", {}),
]
CHARGERS = [
    ("retrieve_wildfire_layer", NEAR | {"radiusMiles": 35}),
    ("retrieve_chargers", NEAR | {"fastOnly": True}),
    ("retrieve_charger_reports", NEAR),
    ("retrieve_amenities", NEAR),
    ("join_datasets", {"left": "chargers", "right": "wildfires", "withinMiles": 5, "how": "anti"}),
    ("join_datasets", {"right": "reports", "on": "id", "rightOn": "station_id"}),
    ("join_datasets", {"right": "amenities", "withinMiles": 0.5, "keep": "matched"}),
    (
        "summarize_dataset",
        {
            "where": "listed_status != out of service",
            "limit": 3,
            "columns": ["distance_miles", "direction", "max_kw", "amenities_name"],
        },
    ),
    ("generate_map", {}),
]
LOGS = [("retrieve_logs", {}), ("count_logs", {}), ("top_log_causes", {})]


def spot(rng: random.Random, miles: float) -> tuple[float, float]:
    return shifted(*LEAVENWORTH, rng.uniform(-miles, miles), rng.uniform(-miles, miles))


def serve_fires(stack: Service, count: int, miles: float) -> None:
    rng = random.Random(count)
    spots = [spot(rng, miles) for _ in range(count)]
    stack.serve_fires(
        [
            perimeter(f"Made-up {number}", *at, rings=[outline(*at, 1000, rng)])
            for number, at in enumerate(spots)
        ]
    )


def serve_chargers(stack: Service, runtime: Runtime, count: int) -> None:
    rng = random.Random(count)
    stations = [Station(n, f"Plaza {n}", *spot(rng, 20), cafe=f"Cafe {n}") for n in range(count)]
    for url, handler in Roadside(stations).feeds().items():
        stack.mirror.serve(url, handler)
    for key in runtime.redis.scan_iter("lookup:*"):
        runtime.redis.delete(key)


def write_logs(runtime: Runtime, count: int) -> None:
    runtime.redis.delete(*STREAMS)
    rows = log_rows(count).drop(columns="event").rename(columns={"message": "event"})
    lines = rows.assign(time=[moment.isoformat() for moment in rows["time"]]).to_dict("records")
    store = LogLines(runtime.redis, 3600)
    for start in range(0, count, 500):
        store.add(lines[start : start + 500])


def report(stack: Service, job: str, size: str, calls: list[tuple[str, dict]]) -> None:
    scope = "".join(filter(str.isalnum, job + size))
    here = passed = 0
    for tool, arguments in calls:
        result = stack.tool(tool, scope, **arguments)
        assert result.get("status", "queued") == "queued", result
        here += len((tool + dumps(arguments) + dumps(result)).encode())
        if tool.startswith("retrieve"):
            layer_id = result.get("layerId") or result["datasetId"]
            path = f"/admin/conversations/admin-{scope}/layers/{layer_id}/download"
            got = stack.admin.get(path, params={"format": "csv" if calls is LOGS else "geojson"})
            got.raise_for_status()
            passed += len(got.content)
    tokens = (f"{round(size_bytes / BYTES_PER_TOKEN):,}" for size_bytes in (here, passed))
    print(f"| {job} | {size} | {' | '.join(tokens)} | {passed / here:,.0f} |")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
        Service(Path(folder), mirror, anthropic, twilio) as stack,
    ):
        runtime = Runtime.open(stack.settings)
        print("| Job | Data | Tokens here | Tokens passed through | Ratio |\n|---|---|--:|--:|--:|")
        for count in (5, 50, 500):
            serve_fires(stack, count, 100)
            report(stack, "Map", f"{count} fires", MAP)
        serve_fires(stack, 1, 20)
        for count in (10, 100, 1000):
            serve_chargers(stack, runtime, count)
            report(stack, "Chargers", f"{count:,} stations", CHARGERS)
        for count in (1_000, 10_000, 100_000):
            write_logs(runtime, count)
            report(stack, "Logs", f"{count:,} lines", LOGS)
        offered = dumps(stack.admin.get("/admin/tools").json())
    print(f"\nTokens are bytes / {BYTES_PER_TOKEN}.", end=" ")
    print(f"The definitions of all the tools add {round(len(offered) / BYTES_PER_TOKEN):,}.")


if __name__ == "__main__":
    main()
