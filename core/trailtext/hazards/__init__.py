"""The kinds of hazard, one to a file. `registry.kinds` adds those of the operator's sources."""

from trailtext.hazards.alert import ALERT
from trailtext.hazards.closure import CLOSURE
from trailtext.hazards.heat import HEAT
from trailtext.hazards.kind import HazardKind, WatchRule
from trailtext.hazards.message import MESSAGE
from trailtext.hazards.order import ORDER
from trailtext.hazards.planned_burn import PLANNED_BURN
from trailtext.hazards.smoke import SMOKE
from trailtext.hazards.wildfire import WILDFIRE

__all__ = [
    "ALERT",
    "BUILT_IN",
    "CLOSURE",
    "FIRE_KINDS",
    "HEAT",
    "MESSAGE",
    "ORDER",
    "PLANNED_BURN",
    "SMOKE",
    "WILDFIRE",
    "HazardKind",
    "WatchRule",
]

BUILT_IN = (ORDER, MESSAGE, WILDFIRE, CLOSURE, HEAT, ALERT, PLANNED_BURN, SMOKE)
FIRE_KINDS = (WILDFIRE.name, PLANNED_BURN.name)
