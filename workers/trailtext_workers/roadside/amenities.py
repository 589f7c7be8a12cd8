"""Amenities from OpenStreetMap."""

from trailtext.sources.amenity import Need
from trailtext_workers.context import Context
from trailtext_workers.feeds import overpass
from trailtext_workers.geometry.geodesy import widen
from trailtext_workers.roadside.spots import Circle, SpotRows

MOST_MILES = 150
MOST_ELEMENTS = 30_000
COLUMNS = {"id": "str", "name": "str", "kind": "str", "hours": "str"}

_TAGS: dict[Need, tuple[str, str]] = {
    "food": ("amenity", "restaurant|fast_food|cafe|pub|food_court"),
    "groceries": ("shop", "supermarket|convenience|general"),
    "fuel": ("amenity", "fuel"),
    "lodging": ("tourism", "hotel|motel|hostel|guest_house"),
    "toilets": ("amenity", "toilets"),
    "water": ("amenity", "drinking_water"),
    "medical": ("amenity", "hospital|clinic|doctors|pharmacy"),
}


def amenities(context: Context, circle: Circle, need: Need) -> SpotRows:
    """A building stands for its centre."""
    key, kinds = _TAGS[need]
    statements = "".join(
        f'nwr[{key}~"^({kinds})$"]({s:.3f},{max(w, -180):.3f},{n:.3f},{min(e, 180):.3f});'
        for w, s, e, n in widen((circle.lon, circle.lat) * 2, circle.miles)
    )
    elements = overpass.query(context, f"({statements});out center {MOST_ELEMENTS};")
    rows = []
    for element in elements:
        tags, spot = element.get("tags") or {}, element.get("center") or element
        is_open_to_all = tags.get("access") not in ("private", "no")
        if "lat" in spot and "lon" in spot and tags.get(key) in kinds.split("|") and is_open_to_all:
            rows.append(
                {
                    "id": f"{element.get('type')}/{element.get('id')}",
                    "name": tags.get("name") or tags.get("brand"),
                    "kind": tags[key],
                    "hours": tags.get("opening_hours"),
                    "lat": spot["lat"],
                    "lon": spot["lon"],
                }
            )
    return SpotRows(rows, is_whole=len(elements) < MOST_ELEMENTS)
