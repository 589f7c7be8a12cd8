"""Dates as people type them in their own sources. Every row is in the Catskills."""

import geopandas as gpd
import pandas as pd
import pytest
import shapely

from trailtext_workers.feeds.added.typed_dates import order_of, read_dates

END_OF_JANUARY_5 = "2027-01-05 23:59"


def read(*typed, is_end=True, is_in_us=True):
    """Each value as local time, or as its fault."""
    column = pd.Series(typed, dtype=object, name="Until")
    shapes = gpd.GeoSeries([shapely.Point(-74.4, 42.03)] * len(typed))
    dates = read_dates(column, shapes, order_of([column], is_in_us=is_in_us), is_end=is_end)
    local = dates.times.dt.tz_convert("America/New_York").dt.strftime("%Y-%m-%d %H:%M")
    return list(local.astype(object).fillna(dates.faults).fillna(""))


@pytest.mark.parametrize(
    "typed",
    [
        *("2027-01-05", "2027/1/5", "1/5/2027", "01-05-27", " 1/5/27 ", "20270105", 20270105),
        *("Jan 5, 2027", "5 January 2027", "Tuesday, Jan. 5th 2027", "05-Jan-27"),
        *("1/5/2027 0:00:00", "2027-01-05T00:00:00", 1799107200000),
    ],
)
def test_an_end_with_no_time_lasts_through_that_local_day(typed):
    assert read(typed) == [END_OF_JANUARY_5]


@pytest.mark.parametrize(
    "typed",
    [
        *("1/5/2027 5pm", "2027-01-05 17:00", "Jan 5 2027 2:00 PM PST", "1/5/27 5pm ET"),
        *("2027-01-05T22:00:00Z", "Tue, 05 Jan 2027 22:00:00 GMT", 1799186400, "1799186400000"),
    ],
)
def test_a_time_is_local_unless_it_has_a_zone(typed):
    assert read(typed) == read(typed, is_end=False) == ["2027-01-05 17:00"]


def test_the_other_dates_show_whether_the_day_comes_first():
    assert read("5/1/2027", "2027-01-05", "25/12/2026")[:2] == [END_OF_JANUARY_5] * 2
    assert read("1/5/2027", "12/25/2026", is_in_us=False)[0] == END_OF_JANUARY_5
    for unsure in (
        read("1/5/2027", is_in_us=False),
        read("1.5.2027"),
        read("1/5/2027", "25/12/2026", "12/25/2026"),
    ):
        assert "could be day or month first" in unsure[0]


@pytest.mark.parametrize(
    "typed", ["until further notice", "Jan 5", "spring 2027", "2/30/2027", 2027, 46392, True]
)
def test_an_unclear_date_is_named_and_costs_no_other_row(typed):
    fault = f'a date in Until that is unclear, such as "{typed}"'
    assert read(typed, "1/5/2027", None, " ") == [fault, END_OF_JANUARY_5, "", ""]
