"""From a feed's row to its sentence, for rows that once misled. Unless it is read from
`samples/`, a reply is made up.
"""

from datetime import UTC, datetime

import orjson
import pytest
from pydantic import SecretStr

from tests.shared import shared
from tests.standins import hazards as h
from tests.standins.arcgis import ArcGISLayer, incident, serve_fires, serve_pct
from tests.workers.sources.test_orders import CLOSURES, IDYLLWILD, enter
from tests.workers.trails.routes import gpx, north, track
from trailtext.errors import NotCovered
from trailtext.hazards.registry import Kinds
from trailtext.hazards.threat import by_threat
from trailtext.queries.trail_upload import AddTrail, StagedFile
from trailtext.records.base import now
from trailtext.statements import weather
from trailtext.statements.hazards import tell
from trailtext.statements.statement import Need, Rank
from trailtext.statements.telling import Telling
from trailtext.statements.voice import Voice
from trailtext_workers.queries import trail_upload
from trailtext_workers.sources.renewal import current_layers

OCTOBER = datetime(2026, 10, 23, 12, tzinfo=UTC)


def recorded(name):
    return orjson.loads(shared(f"samples/wider/{name}.geojson").read_bytes())["features"]


def forms(hazard, place, at=None):
    telling = Telling(hazard, Kinds.built_in()[hazard.kind], place, Voice(at or now()).at(place))
    return tell(telling, Rank.ANSWER, Need.MUST).forms


def first(desk, kind, location, at=None):
    """The leading hazard of a kind, and its every wording."""
    found = desk.check(location)
    hazard = found.checks[kind].hazards[0]
    return hazard, forms(hazard, found.place, at)


def test_a_closure_is_told_by_the_miles_entered_and_a_far_end_has_its_year(desk, mirror):
    serve_pct(mirror)
    ends_at = enter(desk, ends_in_h=400 * 24, trail="PCT", fromMile=2420, toMile=2446).ends_at
    closure, (longest, *shorter) = first(desk, "closure", "PCT mile 2400")
    assert closure.crosses_miles == (2420, 2446)
    assert all("PCT CLOSED mile 2420-2446" in form for form in (longest, *shorter))
    assert f" {ends_at.year})" in longest or f" {ends_at.year - 1})" in longest


def test_a_closure_on_a_line_that_doubles_back_has_its_return_leg_apart(desk, runtime):
    runtime.blobs.put("uploads/ridge.gpx", gpx(track("Ridge", north(0, 9) + north(8, 0))))
    upload = AddTrail(file=StagedFile(filename="ridge.gpx", blob="uploads/ridge.gpx"))
    trail_upload.answer(upload, desk.context)
    enter(desk, trail="Ridge", fromMile=1, toMile=2)
    _, wordings = first(desk, "closure", "Ridge mile 0.2")
    assert all("CLOSED mile 1-2, mile 10-12" in form for form in wordings)


def test_a_closure_layer_follows_the_operator_between_a_text_and_its_map(desk):
    def drawn():
        (layer,) = current_layers(desk.context)
        return layer.status, layer.feature_count

    spot = {"type": "Point", "coordinates": [-116.715, 33.746]}
    closures = [enter(desk, shape=spot)]
    desk.retrieve(CLOSURES, location=IDYLLWILD)
    closures.append(enter(desk, shape=spot))
    assert drawn() == ("queued", 2)
    desk.tables.closures.delete(*(closure.id for closure in closures))
    assert drawn() == ("not_covered", None)


def test_a_flood_order_from_2023_has_its_cause_and_year(desk, mirror):
    mirror.serve(h.CA_URL, ArcGISLayer(recorded("caloes/caloes_2026-11-27_flood_orders_from_2023")))
    _, wordings = first(desk, "order", "36.055, -119.0")
    assert all("flooding" in form and "Sep 20, 2023" in form for form in wordings)


def test_oregons_landslide_has_its_cause_and_the_day_it_was_ordered(desk, mirror):
    mirror.serve(h.OR_URL, ArcGISLayer(recorded("oregon/evacuation_areas_2026-08-15")))
    order, wordings = first(desk, "order", "44.80, -123.95", OCTOBER)
    assert order.id == "OR-9d3b286e-3f82-42db-b9a1-bc96a4a13f63:order"
    assert all("HWY 229 Landslide" in form and "Dec 14, 2025" in form for form in wordings)
    _, wordings = first(desk, "order", "42.43, -123.17", OCTOBER)
    assert all("Fielders Mountain Fire" in form for form in wordings)


@pytest.mark.parametrize(
    ("status", "opening"),
    [
        ("Shelter in Place", "SHELTER IN PLACE"),
        ("Clear to Repopulate", "Officials list a return as allowed"),
        ("Normal", "Officials list normal status"),
    ],
)
def test_each_status_is_told_in_its_own_sense(desk, mirror, status, opening):
    h.serve_evacuations(mirror, ca=[h.ca_zone(-116.715, 33.746, status)])
    _, wordings = first(desk, "order", IDYLLWILD)
    assert all(form.startswith(opening) and "leave now" not in form for form in wordings)


def measured(desk, location, radius_miles):
    desk.retrieve("retrieve_wildfire_layer", location=location, radiusMiles=radius_miles)
    return desk.ask("measure_proximity")


def test_a_report_that_was_never_closed_is_dated_from_its_discovery_and_ranked_last(desk, mirror):
    points = recorded("wfigs/DERIVED_wfigs_incidents_west_2026-10-23")
    serve_fires(mirror, incidents=[*points, incident("Spark", -121.2, 40.7, 0.5)])
    found = measured(desk, "40.62, -121.45", 30)
    assert [fire.name for fire in by_threat(found.nearest, now())] == ["Spark", "Bunch"]
    wordings = forms(found.nearest[0], found.place, OCTOBER)
    assert all("Bunch" in form and "May 22" in form and "Oct" not in form for form in wordings)


@pytest.mark.parametrize("code", ["LAC-382377", "ASSIST/KRN/REDROCK", "VEG/GT/61A"])
def test_a_dispatch_code_is_not_a_name(desk, mirror, code):
    serve_fires(mirror, incidents=[incident(code, -116.7, 33.7)])
    found = measured(desk, IDYLLWILD, 30)
    wordings = forms(found.nearest[0], found.place)
    assert all("fire" in form and code[:3] not in form.upper() for form in wordings)


@pytest.mark.parametrize("smoke", [[], [-1]])
def test_ozone_alone_is_not_a_reading_of_smoke(desk, mirror, smoke):
    desk.configure(airnow_key=SecretStr("made-up-airnow-key"))
    hour = {"dateObserved": f"{now():%F}", "hourObserved": "00:00", "localTimeZone": "PST"}
    readings = [("OZONE", 31), *(("PM2.5", aqi) for aqi in smoke)]
    rows = [hour | {"parameterName": name, "nowcastAQI": aqi} for name, aqi in readings]
    mirror.serve(h.AIRNOW_URL, rows)
    air = desk.ask("get_air_quality", location=IDYLLWILD)
    assert all("not measured" in form for form in weather.air(air, Voice(now())))


def test_weather_alerts_in_bc_are_not_covered_rather_than_down(desk):
    with pytest.raises(NotCovered):
        desk.retrieve("retrieve_alert_layer", location="50.67, -120.33")
