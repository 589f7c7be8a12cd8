"""Made-up results of a turn."""

from datetime import UTC, datetime, timedelta

from trailtext.hazards.registry import Kinds
from trailtext.queries.fire import FireDetails
from trailtext.queries.forecast import Forecast, Period
from trailtext.queries.hazard import Crossing, Hazard
from trailtext.queries.place_check import Check, PlaceCheck
from trailtext.queries.proximity import Proximity
from trailtext.reading.inbound import read_text
from trailtext.records.conversation import Conversation
from trailtext.records.layer import Layer
from trailtext.records.place import Place, Stretch
from trailtext.records.turn import Call
from trailtext.settings import Settings
from trailtext_api.replies.facts import Facts
from trailtext_api.replies.references import assemble, parse
from trailtext_api.tools.results import receipt

NOW = datetime(2025, 8, 14, 21, 12, tzinfo=UTC)
"""2:12pm PDT."""
CHECKED = {"orders": "order", "closures": "closure", "heat": "heat", "messages": "message"}


def pdt(hour, minute=0):
    return datetime(2025, 8, 14, tzinfo=UTC) + timedelta(hours=hour + 7, minutes=minute)


def town(name="Etna, CA", **fields):
    given = {"lat": 41.4568, "lon": -122.8948, "kind": "point"} | fields
    return Place(name=name, bbox=(-123, 41, -122, 42), timezone="America/Los_Angeles", **given)


def mile(first, last=None, heading=None, **fields):
    stretch = Stretch(
        trail_id="pct", trail_name="PCT", from_mile=first, to_mile=last or first, heading=heading
    )
    name = f"PCT mile {first}" + (f"-{last}" if last else "")
    fields.setdefault("given_as", "mile")
    return town(name, stretch=stretch, kind="trail" if last else "point", **fields)


def hazard(name, miles, direction=None, kind="wildfire", **fields):
    fields.setdefault("observed_at", pdt(9))
    return Hazard(id=name, name=name, kind=kind, miles=miles, direction=direction, **fields)


def layer(place, source="wildfires", **fields):
    given = {"status": "queued", "radius_miles": 30, "checked_at": pdt(14, 10)} | fields
    title = {"en": source.title()}
    return Layer(
        id=f"{source}-0",
        source=source,
        order=0,
        role="hazard",
        title=title,
        task_id="",
        place=place,
        **given,
    )


def answered(tool, finding):
    return Call(id=tool, name=tool, result=finding.brief(), finding=finding)


def facts(
    place=None,
    hazards=(),
    *,
    text="fires?",
    status="queued",
    checked_at=None,
    measured=None,
    checks=None,
    layers=(),
    calls=(),
    **reader,
):
    """Fires were retrieved and measured, and the place was checked."""
    place, checked_at = place or town(), checked_at or pdt(14, 10)
    fires = [h for h in hazards if h.kind in ("wildfire", "planned_burn")]
    fetched = layer(place, status=status, checked_at=checked_at, feature_count=len(fires))
    made = [
        Call(id="f", name="retrieve_wildfire_layer", result=receipt(fetched), layer_id=fetched.id)
    ]
    if status == "queued":
        given = {"fire_count": len(fires), "within_miles": 30, "range_miles": 30} | (measured or {})
        nearest = [h for h in hazards if h.kind not in CHECKED.values()]
        found = Proximity(place=place, nearest=nearest, checked_at=checked_at, **given)
        made.append(answered("measure_proximity", found))
    parts = {}
    for part, kind in CHECKED.items():
        seen = [h for h in hazards if h.kind == kind]
        outcome = (checks or {}).get(part, "found" if seen else "none")
        is_read = outcome in ("found", "none")
        parts[kind] = Check(
            outcome=outcome, hazards=seen, checked_at=checked_at if is_read else None
        )
    made.append(answered("check_place", PlaceCheck(place=place, checks=parts)))
    return bare(text, [*made, *calls], [fetched, *layers], **reader)


def bare(text, calls=(), layers=(), **reader):
    reader = Conversation(id="x", **reader)
    return Facts(reader, NOW, Kinds.built_in(), list(calls), list(layers), read_text(text))


def asked(tool):
    """A retrieve that the model made, which shows what the question is about."""
    return Call(id=tool, name=tool, result={"status": "queued"}, by="model")


def described(fire, place=None, orders=()):
    check = Check(outcome="found" if orders else "none", hazards=list(orders))
    place = place or town(f"{fire.name} Fire")
    found = FireDetails(fire=fire, place=place, checked_at=pdt(14, 10), orders=check)
    return answered("describe_fire", found)


def forecast(place, wind_from="SW"):
    today = Period(
        name="Today",
        starts_at=pdt(6),
        ends_at=pdt(18),
        daytime=True,
        summary="Sunny",
        temperature_f=84,
        wind_mph=(5, 15),
        gust_mph=25,
        wind_from=wind_from,
    )
    return answered("get_forecast", Forecast(place=place, issued_at=pdt(13), periods=[today]))


def assembled(found, draft="{report}", settings=None):
    return assemble(parse(draft), found, settings or SETTINGS, found.voice.limit)


def reply(found, draft="{report}", settings=None):
    return assembled(found, draft, settings).composed.body


SETTINGS = Settings.model_construct()
ALDER = hazard("Alder", 7.9, "SE", acres=4634, contained=10)
BIRCH = hazard("Birch", 21.4, "W", acres=80, observed_at=pdt(6))
ORDER = hazard(
    "Zone 1", 0, None, "order", level="order", observed_at=pdt(13, 5), issuer="Riverside"
)
FIRE_AHEAD = hazard(
    "Alder",
    19,
    "NE",
    trail_mile=2431.2,
    off_trail_miles=3.1,
    off_trail_direction="E",
    miles_ahead=31.2,
    acres=1240,
    contained=10,
)
CLOSURE_AHEAD = hazard(
    "Alder Fire Closure",
    14,
    "NE",
    "closure",
    trail_mile=2420,
    off_trail_miles=0,
    crosses_miles=(2420, 2446),
    miles_ahead=20,
    issuer="USFS",
    road_before=Crossing(name="I-90", mile=2393, miles_ahead=-7),
)

# The Los Angeles scene, from Pasadena.
PASADENA = town("Pasadena, CA", state="CA")
EATON = hazard("Eaton", 2.1, "N", acres=14_000, contained=27)
PALISADES = hazard("Palisades", 24, "W", acres=23_000, contained=17, observed_at=pdt(-5 * 24))
SUNSET = hazard("Sunset", 1.1, "W", acres=0.5, unmapped=True)
ORDER_NEXT_DOOR = ORDER.model_copy(update={"miles": 0.9, "direction": "N", "issuer": "LA County"})
