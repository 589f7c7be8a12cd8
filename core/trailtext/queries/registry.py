"""Every query. A new one adds a line here and one in the workers' registry."""

from trailtext.queries.base import Query
from trailtext.queries.fire import DescribeFire
from trailtext.queries.place_check import CheckPlace
from trailtext.queries.proximity import MeasureProximity
from trailtext.queries.towns import NearestTowns

_QUERIES: list[type[Query]] = [
    MeasureProximity,
    NearestTowns,
    DescribeFire,
    CheckPlace,
]
QUERIES = {query.tool: query for query in _QUERIES}
