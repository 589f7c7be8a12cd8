"""Air quality from AirNow's hourly files. They are made up unless read from the samples."""

import csv
import io
from datetime import UTC, datetime

import pytest

from tests.shared import shared
from tests.standins import hazards as h
from trailtext.errors import NotCovered, Unavailable
from trailtext_cli.sample.monitors import AIRNOW_FILES_URL, hourly_file, hourly_files, monitor
from trailtext_workers.feeds import airnow

LON, LAT = -121.6, 44.1
HERE = f"{LAT}, {LON}"


def serve_hour(mirror, hours_ago, *monitors, end=b""):
    hour = h.ago(hours_ago)
    url = f"{AIRNOW_FILES_URL}/{hour:%Y/%Y%m%d/HourlyAQObs_%Y%m%d%H}.dat"
    mirror.serve(url, hourly_file(monitors, hour) + end)


@pytest.mark.parametrize("step", [1, -1], ids=["as recorded", "columns reversed"])
def test_the_recording_is_read_by_name_in_utc_and_a_blank_is_not_zero(desk, mirror, step):
    lines = shared("samples/wider/airnow/HourlyAQObs_2026092715_4rows.dat").read_text().splitlines()
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(row[::step] for row in csv.reader(lines))
    mirror.serve(AIRNOW_FILES_URL, text.getvalue())
    rows = desk.fetch(airnow.MONITORS, datetime(2026, 9, 27, 17, tzinfo=UTC))
    assert rows[["id", "pm25_aqi"]].to_numpy().tolist() == [["010030010", 52], ["010270001", 14]]
    assert set(rows["observed_at"]) == {datetime(2026, 9, 27, 15, tzinfo=UTC)}


def test_smoke_comes_from_the_nearest_monitor_that_measured_it(desk, mirror):
    monitors = [
        monitor("Ozone only", LON, LAT, -999, OZONE_AQI=31),
        monitor("Cañon", LON, LAT + 0.2, 168, OZONE_AQI=40),
        monitor("Farther", LON, LAT + 0.3, 10),
        monitor("Far ozone", LON + 3, LAT, None, OZONE_AQI=31),
    ]
    mirror.serve(AIRNOW_FILES_URL, hourly_files(monitors))
    air = desk.ask("get_air_quality", location=HERE)
    assert (air.site, air.site_miles, air.site_direction) == ("Cañon", 13.8, "N")
    assert (air.smoke_aqi, air.category, air.stale) == (168, "Unhealthy", False)
    assert air.credit == "Made-up Air District, AirNow"
    assert not desk.ask("get_air_quality", location=f"{LAT}, {LON + 3}").has_pm25
    with pytest.raises(NotCovered, match="50 miles"):
        desk.ask("get_air_quality", location="40.05, -117.05")
    assert mirror.count(AIRNOW_FILES_URL) <= 3


def test_the_hour_before_fills_in_for_an_incomplete_file_and_a_bad_line_is_counted(desk, mirror):
    mirror.serve(AIRNOW_FILES_URL, "Not found", status=404)
    serve_hour(mirror, 3, monitor("A", LON, LAT, 50), monitor("B", LON + 2, LAT, 60))
    serve_hour(mirror, 2, monitor("A", LON, LAT, 90), monitor("B", LON + 2, LAT, None), end=b'"0,')
    found = [desk.ask("get_air_quality", location=f"{LAT}, {lon}") for lon in (LON, LON + 2)]
    assert [(air.aqi, air.observed_at.hour) for air in found] == [
        (90, h.ago(2).hour),
        (60, h.ago(3).hour),
    ]
    assert desk.tables.feeds.require(airnow.MONITORS.name).bad_rows == {"no usable shape": 1}


@pytest.mark.parametrize("fault", [404, "html", "quota", "frozen", "empty"])
def test_no_outage_reads_as_no_monitor(desk, mirror, fault):
    if fault in ("frozen", "empty"):
        rows = [monitor("A", LON, LAT, 50)] * (fault == "frozen")
        mirror.serve(AIRNOW_FILES_URL, hourly_file(rows, h.ago(72)))
    else:
        mirror.fail(AIRNOW_FILES_URL, fault)
    with pytest.raises(Unavailable):
        desk.ask("get_air_quality", location=HERE)
