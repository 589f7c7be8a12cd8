"""The best few chargers near a place: the same chain of joins that the model would make."""

from trailtext.records.turn import Call
from trailtext.sources.amenity import Amenities
from trailtext.sources.charger import Chargers
from trailtext.sources.charger_report import ChargerReports
from trailtext.sources.join import Join
from trailtext.sources.summary import Summary
from trailtext.sources.wildfire import Wildfires
from trailtext.statements.statement import Rank
from trailtext.types import Json
from trailtext_api.planner.calls import Asked, call_once, note
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.request import Request
from trailtext_api.replies.references import REPORT
from trailtext_api.session import Session

FIRE_MILES = 5
"""No charger this near a fire is offered, whether or not the sender asks."""
FOOD_MILES = 0.5
BEST = 3


def is_asked(request: Request) -> bool:
    return request.asks("chargers") and (request.asks("car") or not request.asks("gadget"))


async def find(session: Session, request: Request, location: str) -> Outcome:
    calls = await call_once(session, *_asks(session, request, location))
    found = {call.name: call.layer_id for call in calls if call.status == "queued"}
    if Chargers.tool not in found:
        return Outcome([REPORT])
    best, outcome = found[Chargers.tool], Outcome([REPORT], drawing={})

    async def joined(tool: str, **how: object) -> Call:
        arguments = {"left": best, "right": found[tool], **how}
        return (await session.call("planner", (Join.tool, arguments)))[0]

    # A step that fails is left out. The reply claims only the steps that its rows went through.
    wanted: Json = {"sortBy": ["distance_miles"], "onePer": "id", "limit": BEST}
    columns = ["city", "distance_miles", "direction", "max_kw"]
    if Wildfires.tool in found:
        away = await joined(Wildfires.tool, withinMiles=FIRE_MILES, keep="unmatched")
        if away.status != "queued":
            # Fires are known and could not be ruled out, so any charger might be beside one.
            return outcome
        best = away.layer_id
    if ChargerReports.tool in found:
        reported = await joined(ChargerReports.tool, on=["id"], rightOn=["station_id"])
        if reported.status == "queued":
            best = reported.layer_id
            wanted["where"] = [{"column": "listed_status", "op": "!=", "value": "out of service"}]
            columns.append("listed_status")
    if Amenities.tool in found:
        fed = await joined(Amenities.tool, withinMiles=FOOD_MILES, keep="matched")
        if (fed.result or {}).get("rowCount"):
            best = fed.layer_id
            columns += ["amenities_name", "amenities_miles"]
        elif (fed.result or {}).get("unmatched"):
            outcome.cites.append(note(session, "chargers.no_food", Rank.NEARBY))
    await session.call("planner", (Summary.tool, {"datasetId": best, **wanted, "columns": columns}))
    return outcome


def _asks(session: Session, request: Request, location: str) -> list[Asked]:
    miles = min(request.where.radius_miles or 30, 100)

    def around(more_miles: float) -> Json:
        return {"location": location, "radiusMiles": miles + more_miles}

    asks: list[Asked] = [
        (Wildfires.tool, around(FIRE_MILES)),
        (Chargers.tool, around(0) | {"fastOnly": request.asks("fast")}),
    ]
    if session.settings.ocm_key or session.settings.feed_mirror:
        asks.append((ChargerReports.tool, around(1)))
    if request.asks("food"):
        asks.append((Amenities.tool, around(1) | {"kind": "food"}))
    return asks
