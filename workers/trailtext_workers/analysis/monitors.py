"""The air at a place, from the nearest monitor in AirNow's snapshot."""

import numpy as np
import shapely

from trailtext.errors import NotCovered
from trailtext.queries.air_quality import AirQuality
from trailtext.records.place import Place
from trailtext_workers.analysis.nearby import Index
from trailtext_workers.context import Context
from trailtext_workers.feeds import air, airnow
from trailtext_workers.feeds.snapshots import read
from trailtext_workers.geometry.geodesy import compass, tenths

RANGE_MILES = 50


def nearest_reading(context: Context, place: Place) -> AirQuality:
    """Smoke is PM2.5, so a monitor that measures it beats a nearer one that does not."""
    snapshot = read(context, airnow.MONITORS)
    dated = snapshot.frame.dropna(subset="observed_at")
    readings = dated.dropna(subset=list(airnow.POLLUTANTS), how="all")
    index = context.cached("monitors", snapshot.version, lambda: Index(readings))
    rows, gaps = index.search(shapely.Point(place.lon, place.lat), RANGE_MILES)
    if not len(rows):
        raise NotCovered(f"No air quality monitor is reporting within {RANGE_MILES} miles.")
    best = int(np.argmax(readings["pm25_aqi"].iloc[rows].notna()))
    row = readings.iloc[rows[best]].dropna()
    indices = {
        name: round(row[column]) for column, name in airnow.POLLUTANTS.items() if column in row
    }
    worst = max(indices, key=indices.__getitem__)
    return AirQuality(
        place=place,
        aqi=indices[worst],
        category=air.category(indices[worst]),
        pollutant=worst,
        smoke_aqi=indices.get("PM2.5"),
        pm25=row.get("pm25"),
        site=row.get("name"),
        site_miles=tenths(float(gaps.miles[best])),
        site_direction=compass(gaps.starts[best], gaps.ends[best]) if gaps.miles[best] else None,
        observed_at=row["observed_at"].to_pydatetime(),
        stale=snapshot.stale,
        credit=", ".join(filter(None, [row.get("issuer"), "AirNow"])),
    )
