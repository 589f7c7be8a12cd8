"""Every hazard feed's reply, spoilt at random in the ways that real ones are.

Whoever was inside a hazard is still told of it, and a hazard that is new in the reply is told.
"""

import csv
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

import orjson
import pytest
import shapely

from tests.shared import ROOT, shared
from tests.standins import arcgis as fires
from tests.standins import hazards as h
from tests.standins.messages import cap_alert, ipaws_reply, relayed
from trailtext.records.base import now
from trailtext.settings import Settings
from trailtext.sources.added.listed import source_of
from trailtext.sources.added.listing import Listing
from trailtext_cli.sample import canada
from trailtext_workers import frames
from trailtext_workers.context import Context
from trailtext_workers.feeds import (
    bcws,
    cwfis,
    evacuations,
    firms,
    hms,
    ipaws,
    nws_alerts,
    nws_relay,
    usfs,
    wfigs,
)
from trailtext_workers.feeds.added.registry import feed_of
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.gate import Gate
from trailtext_workers.feeds.registry import BUILT_IN
from trailtext_workers.http import Http

NEW_AT = (-100.0, 60.0)
"""Far from every recorded hazard."""
_POSITION = ("longitude", "latitude")
OWN_URL = "https://example.org/own.geojson"
OWN = Listing(
    name="own",
    title="Own",
    description="An operator's source.",
    url=OWN_URL,
    credit="Made up",
    coverage=["US"],
    fields={"name": "title", "time": "time", "keep": ["mag"]},
)


def recorded(path):
    return orjson.loads(shared(f"samples/{path}").read_bytes())["features"]


def heat(row):
    position = [float(row.pop("longitude")), float(row.pop("latitude"))]
    return fires.feature("Point", position, row)


def made_up_heat(lon, lat):
    return heat(dict(zip(h.FIRMS_HEADER.split(","), h.hotspot(lon, lat).split(","), strict=True)))


def recorded_heat():
    with shared("samples/fire/firms/keyless_SUOMI_VIIRS_C2_24h_2023-07-26_west.csv").open() as file:
        return [heat(row | {"acq_date": f"{h.ago(0):%F}"}) for row in csv.DictReader(file)]


def heat_file(features):
    def line(item):
        lon, lat = item["geometry"]["coordinates"] if item["geometry"] else ("", "")
        rest = [item["properties"].get(name) or "" for name in h.FIRMS_HEADER.split(",")[2:]]
        return ",".join(map(str, [lat, lon, *rest]))

    return "\n".join([h.FIRMS_HEADER, *map(line, features), ""])


def recorded_smoke():
    plumes = recorded("fire/hms/smoke_featureserver_2026-07-30.geojson")
    for plume in plumes:
        plume["properties"] |= h.plume(0, 0)["properties"]
    return plumes


def recorded_alerts():
    path = shared("samples/fire/nws/alerts_active_west_2026-07-15_RELATIVE_TIMES.json")
    text = re.sub(
        r"date:now ([+-]\d+) seconds",
        lambda match: (now() + timedelta(seconds=int(match[1]))).isoformat(),
        path.read_text(),
    )
    # No zone's outline is recorded, so each alert is given one.
    return [
        alert | {"geometry": {"type": "Polygon", "coordinates": h.box(-120, 35 + n / 4)}}
        for n, alert in enumerate(orjson.loads(text)["features"])
    ]


def positioned(fire):
    """CWFIS gives the position in the properties, and here it is spoilt in the geometry."""
    return fires.feature("Point", [fire["properties"][n] for n in _POSITION], fire["properties"])


def recorded_canada():
    rows = recorded("wider/cwfis/activefires_history_2025-08-24.json")
    return [edited(positioned(row), lambda k, v: None if k == "record_end" else v) for row in rows]


def canada_reply(features):
    def restored(item):
        position = item["geometry"]["coordinates"] if item["geometry"] else (None, None)
        return {"properties": item["properties"] | dict(zip(_POSITION, position, strict=True))}

    return {"features": list(map(restored, features))}


def outlined_fire(lon, lat):
    """One row for both layers, which are then spoilt alike."""
    outline, fire = canada.heat_outline(lon, lat, 500), canada.canadian_fire(f"F{lat}", lon, lat)
    return outline | {"properties": outline["properties"] | fire["properties"]}


def message(lon, lat):
    fields = {"identifier": f"at {lat}", "text": "Leave now.", "sent": h.ago(1).isoformat()}
    return fires.feature("Polygon", h.box(lon, lat), fields)


def ipaws_feed(features):
    return ipaws_reply(
        cap_alert(**item["properties"], rings=item["geometry"] and item["geometry"]["coordinates"])
        for item in features
    )


@dataclass
class Case:
    feed: Feed
    url: str
    make: Callable
    """A made-up hazard at a position."""
    recording: Callable | None = None
    body: Callable = lambda features: {"features": features}


CASES = [
    Case(
        wfigs.PERIMETERS,
        fires.PERIMETERS_URL,
        lambda x, y: fires.perimeter(f"At {y}", x, y),
        lambda: fires.recorded_fires("perimeters_current_2023-07-25_west.geojson")[::4],
    ),
    Case(
        wfigs.INCIDENTS,
        fires.INCIDENTS_URL,
        lambda x, y: fires.incident(f"At {y}", x, y),
        lambda: fires.recorded_fires("incidents_current_florida_2026-07-30.geojson"),
    ),
    Case(
        bcws.POINTS,
        h.BC_FIRES_URL,
        lambda x, y: h.bc_fire(f"K{y}", x, y),
        lambda: recorded("fire/canada/bc_wfs_points_2026-08-13.json"),
    ),
    Case(
        bcws.PERIMETERS,
        h.BC_FIRES_URL,
        lambda x, y: h.bc_perimeter(f"K{y}", x, y),
        lambda: recorded("fire/canada/bc_wfs_perimeters_2025-07.json"),
    ),
    Case(
        evacuations.CALIFORNIA,
        h.CA_URL,
        h.ca_zone,
        lambda: recorded("fire/evacuation/caloes_2026-10-17.geojson"),
    ),
    Case(
        evacuations.OREGON,
        h.OR_URL,
        h.or_zone,
        lambda: recorded("wider/oregon/evacuation_areas_2026-08-15.geojson"),
    ),
    Case(
        evacuations.BC,
        h.BC_URL,
        h.bc_zone,
        lambda: recorded("fire/evacuation/bc_orders_alerts_2026-08-17.geojson"),
    ),
    Case(usfs.FEEDS[0], h.USFS_URL, h.closed_area),
    Case(usfs.FEEDS[1], h.USFS_URL, lambda x, y: h.closed_route([[x, y], [x + 0.1, y]])),
    Case(usfs.FEEDS[2], h.USFS_URL, h.closed_site),
    Case(firms.USA[0], h.FIRMS_URL, made_up_heat, recorded_heat, heat_file),
    Case(hms.SMOKE, h.SMOKE_URL, h.plume, recorded_smoke),
    Case(
        nws_alerts.FIRE_ALERTS,
        f"{h.NWS_URL}/alerts/active",
        lambda x, y: h.alert("Fire Warning", rings=h.box(x, y), id=f"at {y}"),
        recorded_alerts,
    ),
    Case(
        cwfis.FIRES,
        cwfis.FIRES_URL,
        lambda x, y: positioned(canada.canadian_fire(f"F{y}", x, y)),
        recorded_canada,
        canada_reply,
    ),
    Case(cwfis.OUTLINES, "https://", outlined_fire),
    Case(ipaws.IPAWS, ipaws.URL, message, body=ipaws_feed),
    Case(
        nws_relay.RELAY,
        f"{h.NWS_URL}/alerts/active",
        lambda x, y: relayed(f"at {y}", "Leave now.", rings=h.box(x, y)),
    ),
    Case(
        feed_of(source_of(OWN)),
        OWN_URL,
        lambda x, y: fires.feature("Point", [x, y], {"title": "Made up", "time": 1.7e12, "mag": 2}),
        lambda: recorded("fire/usgs/all_day_2018-06-24.geojson"),
    ),
]


def moved(item, change):
    def walk(value):
        is_position = isinstance(value[0], int | float)
        return change(*value[:2]) if is_position else [walk(part) for part in value]

    if not (geometry := item["geometry"]):
        return item
    return item | {"geometry": geometry | {"coordinates": walk(geometry["coordinates"])}}


def edited(item, change):
    return item | {"properties": {k: change(k, v) for k, v in item["properties"].items()}}


def with_numbers(item, change):
    return edited(item, lambda _, value: change(value) if type(value) in (int, float) else value)


def frozen(_, value):
    if type(value) in (int, float) and value > 1e12:
        return value - 400 * 86_400_000
    return re.sub(r"^20\d\d(?=-\d\d-|\d{3} )", "2019", value) if isinstance(value, str) else value


def shrunk(item):
    if not item["geometry"]:
        return item
    x, y = shapely.get_coordinates(shapely.geometry.shape(item["geometry"]))[0].tolist()
    return moved(item, lambda lon, lat: [x + (lon - x) / 50, y + (lat - y) / 50])


SPOILS = {
    "dropped": lambda item, dice: [],
    "no shape": lambda item, dice: [item | {"geometry": None}],
    "nulls": lambda item, dice: [edited(item, lambda _, v: dice.choice([v, None]))],
    "wrong types": lambda item, dice: [edited(item, lambda _, v: dice.choice([v, "n/a", -1]))],
    "duplicated": lambda item, dice: [item, shrunk(item)],
    "shrunk": lambda item, dice: [shrunk(item)],
    "axes swapped": lambda item, dice: [moved(item, lambda x, y: [y, x])],
    "sign lost": lambda item, dice: [moved(item, lambda x, y: [-x, y])],
    "in metres": lambda item, dice: [moved(item, lambda x, y: [x * 111_000, y * 111_000])],
    "wrong units": lambda item, dice: [with_numbers(item, lambda n: n * dice.choice([1e3, 1e-3]))],
    "frozen": lambda item, dice: [edited(item, frozen)],
}


class Refreshes:
    """A feed's real client over loopback, and the gate, with no store behind them."""

    def __init__(self, case, mirror):
        settings = Settings(feed_mirror=mirror.url)
        self.case, self.mirror = case, mirror
        self.context = Context(_Runtime(settings), Http(settings), None)

    def admit(self, features, last=None):
        feed, settings = self.case.feed, self.context.settings
        self.mirror.serve(self.case.url, self.case.body(features))
        gate = Gate(feed, settings, feed.blank_status(settings), now())
        admitted = gate.admit(feed.fetch(self.context), last)
        return frames.decode(frames.encode(admitted.frame)), admitted.doubt


@dataclass
class _Runtime:
    settings: Settings


def first_reply(case, count):
    """The recording, or so many made-up hazards where there is none."""
    return case.recording() if case.recording and ROOT.exists() else made_up(case, range(count))


def made_up(case, numbers):
    return [case.make(-120, 30 + n / 4) for n in numbers]


def test_every_hazard_client_has_a_case():
    def client(feed):
        return getattr(feed.fetch, "func", feed.fetch)

    kept = [f for f in BUILT_IN if f.expect.unlisted_share]  # unlike shelters and monitors
    hazards = [f for f in kept if not f.expect.reference and f.name != "gnis"]
    assert set(map(client, hazards)) <= {client(case.feed) for case in CASES}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.feed.name)
def test_nobody_inside_a_hazard_is_told_none_and_a_new_one_is_told(mirror, case):
    dice = random.Random(case.feed.name)
    features = first_reply(case, 8)
    refreshes = Refreshes(case, mirror)
    last, _ = refreshes.admit(features)
    inside = last.representative_point().dropna().to_numpy()
    assert len(inside)
    for name, spoil in SPOILS.items():
        share = dice.choice([0.2, 0.6, 1])
        spoilt = [
            row
            for item in features
            for row in (spoil(item, dice) if dice.random() < share else [item])
        ]
        frame, _ = refreshes.admit([*spoilt, case.make(*NEW_AT)], last)
        told = shapely.STRtree(frame.geometry.to_numpy())
        # Within about a mile and a half, far inside any search.
        reached = set(told.query(inside, "dwithin", 0.022)[0])
        assert len(reached) == len(inside), (name, share)
        new = frame.iloc[told.query(shapely.Point(NEW_AT), "intersects")]
        assert new["unlisted_at"].isna().any(), (name, share)
        assert not (frame["observed_at"] > now() + timedelta(hours=1)).any(), (name, share)
    refreshes.context.http.close()


@pytest.mark.parametrize("case", [CASES[0], CASES[4]], ids=lambda case: case.feed.name)
def test_ordinary_churn_is_never_doubted(mirror, case):
    """Between real snapshots a median 14% of fires leave, and in 99 of 100 at most 44%."""
    dice = random.Random(case.feed.name)
    features = first_reply(case, 25)
    refreshes = Refreshes(case, mirror)
    last, _ = refreshes.admit(features)
    for day, share in enumerate([0.14, 0.44, 0, 0.44, 0.14, 0.3], 1):
        # The largest go first, since one fire can hold most of the nation's burning area.
        features.sort(key=lambda f: -shapely.geometry.shape(f["geometry"]).envelope.area)
        leaving = int(len(features) * share)
        features = features[leaving:] + made_up(
            case, range(15 * day + 10, 15 * day + 10 + dice.randint(1, 9))
        )
        last, doubt = refreshes.admit(features, last)
        assert doubt is None, day
    refreshes.context.http.close()
