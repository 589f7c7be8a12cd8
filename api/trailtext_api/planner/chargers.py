"""The best few chargers near a place: the same chain of joins that the model would make."""

from trailtext.records.turn import Call
from trailtext.sources.amenity import Amenities
from trailtext.sources.charger import Chargers
from trailtext.sources.charger_report import ChargerReports
from trailtext.sources.join import Join
from trailtext.sources.summary import Summary
from trailtext.sources.wildfire import Wildfires
from trailtext.types import Json
from trailtext.wording.lines import Line, Rank
from trailtext.wording.voice import Voice
from trailtext_api.planner.locating import Asked, locate
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.phrases import Phrase
from trailtext_api.planner.request import Request
from trailtext_api.planner.topics import cue
from trailtext_api.turns.facts import status_of
from trailtext_api.turns.session import Session

FIRE_MILES = 5
"""No charger this near a fire is offered, whether or not the sender asks."""
FOOD_MILES = 0.5
BEST = 3

_CHARGERS = (
    r"(?:super)?chargers?|charging (?:stations?|points?|stops?|spots?)|(?:ev|car|fast|dc) charging"
    r"|charge (?:my|our|the|an?) (?:ev|car|truck|tesla)|dcfc|cargador(?:es)?|electrolineras?"
    r"|(?:estacion(?:es)?|puntos?) de (?:re)?carga"
)
_FAST = r"fast|rapid|quick|dc|dcfc|superchargers?|level 3|rapid[oa]s?"
_FOOD = r"food|eat|restaurants?|cafes?|coffee|lunch|dinner|breakfast|comida|comer|restaurantes?"
_NOT_A_CAR = (
    r"phones?|power ?banks?|solar|usb|inreach|(?:my|our|his|her|mi) (?:charger|cargador)|celular"
)
CUE = cue(_CHARGERS)
WORDS = cue(
    rf"{_CHARGERS}|{_FAST}|(?:{_FOOD})(?: nearby)?|evs?|electric[oa]?s?|public|tesla|coches?"
    r"|(?:away|far|clear|lejos) (?:from|of|del?)"
)


async def find(session: Session, request: Request) -> Outcome | None:
    if request.says(_NOT_A_CAR) and not request.says("evs?|cars?|tesla|coches?|autos?"):
        return None
    settled = await locate(session, request, lambda phrase: _asks(session, request, phrase))
    if isinstance(settled, Outcome):
        return settled
    found = {call.name: call.layer_id for call in settled.calls if status_of(call) == "queued"}
    if Chargers.tool not in found:
        return Outcome(settled.lines)
    best, lines = found[Chargers.tool], settled.lines

    async def joined(tool: str, **how: object) -> Call:
        arguments = {"left": best, "right": found[tool], **how}
        return (await session.call("planner", (Join.tool, arguments)))[0]

    # A step that fails is left out. The reply claims only the steps that its rows went through.
    wanted: Json = {"sortBy": ["distance_miles"], "onePer": "id", "limit": BEST}
    columns = ["city", "distance_miles", "direction", "max_kw"]
    if Wildfires.tool in found:
        away = await joined(Wildfires.tool, withinMiles=FIRE_MILES, keep="unmatched")
        if status_of(away) != "queued":
            # Fires are known and could not be ruled out, so any charger might be beside one.
            return Outcome(lines, {})
        best = away.layer_id
    if ChargerReports.tool in found:
        reported = await joined(ChargerReports.tool, on=["id"], rightOn=["station_id"])
        if status_of(reported) == "queued":
            best = reported.layer_id
            wanted["where"] = [{"column": "listed_status", "op": "!=", "value": "out of service"}]
            columns.append("listed_status")
    if Amenities.tool in found:
        fed = await joined(Amenities.tool, withinMiles=FOOD_MILES, keep="matched")
        if (fed.result or {}).get("rowCount"):
            best = fed.layer_id
            columns += ["amenities_name", "amenities_miles"]
        elif (fed.result or {}).get("unmatched"):
            lines = [*lines, _no_food(Voice.of(session.conversation, session.turn.created_at))]
    await session.call("planner", (Summary.tool, {"datasetId": best, **wanted, "columns": columns}))
    return Outcome(lines, {})


def _asks(session: Session, request: Request, phrase: Phrase) -> list[Asked]:
    miles = min(request.radius_miles or 30, 100)

    def around(more_miles: float) -> Json:
        return {"location": phrase.text, "radiusMiles": miles + more_miles}

    asks: list[Asked] = [
        (Wildfires.tool, around(FIRE_MILES)),
        (Chargers.tool, around(0) | {"fastOnly": request.says(_FAST)}),
    ]
    if session.settings.ocm_key or session.settings.feed_mirror:
        asks.append((ChargerReports.tool, around(1)))
    if request.says(_FOOD):
        asks.append((Amenities.tool, around(1) | {"kind": "food"}))
    return asks


def _no_food(voice: Voice) -> Line:
    words = voice.say("None has food listed nearby.", "Ninguno tiene comida cerca.")
    return Line(Rank.NEARBY, [words], "vital")
