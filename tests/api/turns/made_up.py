"""Made-up results of a turn, for the templates and the reply check."""

from datetime import UTC, datetime, timedelta

from trailtext.queries.hazard import Hazard
from trailtext.queries.place_check import Check, PlaceCheck
from trailtext.queries.proximity import Proximity
from trailtext.reading.inbound import read_text
from trailtext.records.conversation import Conversation
from trailtext.records.layer import Layer
from trailtext.records.place import Place, Stretch
from trailtext.records.turn import Call
from trailtext_api.tools.results import receipt
from trailtext_api.turns.facts import Facts

NOW = datetime(2025, 8, 14, 21, 12, tzinfo=UTC)
"""2:12pm PDT."""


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
    return Call(id=tool, name=tool, result=finding.brief(), finding=finding.model_dump(mode="json"))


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
        nearest = [h for h in hazards if h.kind not in ("order", "closure", "heat")]
        found = Proximity(place=place, nearest=nearest, checked_at=checked_at, **given)
        made.append(answered("measure_proximity", found))
    parts = {}
    for part, kind in (("orders", "order"), ("closures", "closure"), ("heat", "heat")):
        seen = [h for h in hazards if h.kind == kind]
        outcome = (checks or {}).get(part, "found" if seen else "none")
        is_read = outcome in ("found", "none")
        parts[kind] = Check(
            outcome=outcome, hazards=seen, checked_at=checked_at if is_read else None
        )
    made.append(answered("check_place", PlaceCheck(place=place, checks=parts)))
    return bare(text, [*made, *calls], [fetched, *layers], **reader)


def bare(text, calls=(), layers=(), **reader):
    return Facts(read_text(text), Conversation(id="x", **reader), NOW, list(calls), list(layers))
