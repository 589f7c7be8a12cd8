"""GNIS, the US government's list of named peaks, lakes, passes and small places.

Half a million rows would cost each worker hundreds of megabytes as a frame, so the snapshot is a
hash table instead: each of its rows is a compressed bucket, opened only to look a name up.
"""

import csv
import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator

import geopandas as gpd

from trailtext.errors import Unavailable
from trailtext.geography.jurisdictions import JURISDICTIONS
from trailtext.geography.names import key_of
from trailtext_workers.context import Context
from trailtext_workers.feeds import snapshots
from trailtext_workers.feeds.feed import DAY_S, Feed, Pace
from trailtext_workers.frames import CRS
from trailtext_workers.geometry.entry import Entry, pinned

URL = (
    "https://prd-tnm.s3.amazonaws.com/StagedProducts/GeographicNames/DomesticNames/"
    "DomesticNames_National_Text.zip"
)

_BUCKETS = 1024
_FIELDS = ("feature_name", "feature_class", "state_name", "prim_lat_dec", "prim_long_dec")
# A stream's point is its mouth, which says little about where someone on it is.
_CLASSES = frozenset(
    [
        "Arch",
        "Basin",
        "Bay",
        "Beach",
        "Cape",
        "Census",
        "Cliff",
        "Crater",
        "Falls",
        "Flat",
        "Gap",
        "Glacier",
        "Island",
        "Lake",
        "Pillar",
        "Populated Place",
        "Range",
        "Reservoir",
        "Ridge",
        "Spring",
        "Summit",
        "Valley",
    ]
)
_CODES = {row.name: code for code, row in JURISDICTIONS.items()}
_WEIGHT = 200


def fetch(context: Context) -> gpd.GeoDataFrame:
    buckets = [bytearray() for _ in range(_BUCKETS)]
    try:
        for key, *fields in _rows(context.http.request(URL).body):
            buckets[_bucket(key)] += "|".join([f"\n{key}", *fields]).encode()
    except (zipfile.BadZipFile, zlib.error, csv.Error, ValueError):
        raise Unavailable("GNIS sent a file that cannot be read.") from None
    if not any(buckets):
        raise Unavailable("GNIS sent no places.")
    packed = [zlib.compress(bucket) for bucket in buckets]
    return gpd.GeoDataFrame(
        {"bucket": packed}, geometry=gpd.GeoSeries(index=range(_BUCKETS), crs=CRS)
    )


def lookup(context: Context, key: str) -> list[Entry]:
    """Every feature with exactly this name. The first call starts the download."""
    bucket = snapshots.read(context, GNIS).frame["bucket"].iloc[_bucket(key)]
    lines = zlib.decompress(bucket).decode().split("\n")
    rows = [line.split("|")[1:] for line in lines if line.startswith(f"{key}|")]
    # A village and the lake or pass that it is named for are one place.
    rows = list({(round(float(r[3]), 1), round(float(r[4]), 1)): r for r in rows}.values())
    in_state = Counter(row[1] for row in rows)
    in_county = Counter((row[1], row[2]) for row in rows)
    entries = []
    for title, state, county, lat, lon in rows:
        label = None
        if in_state[state] > 1:
            label = f"{title}, {county} County, {state}"
            if not county or in_county[state, county] > 1:
                label = pinned(f"{title}, {state}", float(lat), float(lon))
        position = float(lat), float(lon)
        entries.append(Entry(title, state, *position, _WEIGHT, "feature", qualified=label))
    return entries


def _bucket(key: str) -> int:
    return zlib.crc32(key.encode()) % _BUCKETS


def _rows(body: bytes) -> Iterator[tuple[str, ...]]:
    """Key, name, state, county, latitude and longitude."""
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        for member in archive.namelist():
            if member.lower().endswith(".txt"):
                with io.TextIOWrapper(archive.open(member), "utf-8-sig", "replace") as text:
                    yield from _read(csv.DictReader(text, delimiter="|", quoting=csv.QUOTE_NONE))


def _read(table: "csv.DictReader[str]") -> Iterator[tuple[str, ...]]:
    if not set(_FIELDS) <= set(table.fieldnames or ()):
        return
    for row in table:
        name, kind, state, lat, lon = (row[field] for field in _FIELDS)
        # Places that are gone are marked in their names, and an unknown position is 0, 0.
        if kind in _CLASSES and state in _CODES and "(hist" not in name and lat and lon:
            name = name.removesuffix(" Census Designated Place")[:60]
            if float(lat) and (key := key_of(name)):
                county = row.get("county_name") or ""
                yield key, name, _CODES[state], county, f"{float(lat):.4f}", f"{float(lon):.4f}"


GNIS = Feed(
    "gnis",
    {"en": "the list of place names", "es": "la lista de nombres de lugares"},
    fetch,
    pace=lambda _: Pace(60 * DAY_S, stale_after_s=365 * DAY_S, expires_after_s=3650 * DAY_S),
    on_demand=True,
)
