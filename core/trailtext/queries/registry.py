"""Every query. A new one adds a line here and one in the workers' `answerers`."""

from trailtext.queries.air_quality import GetAirQuality
from trailtext.queries.base import Query
from trailtext.queries.closure_shape import ShapeClosure
from trailtext.queries.export import ConvertLayer, ExportDataset
from trailtext.queries.fire import DescribeFire
from trailtext.queries.forecast import GetForecast
from trailtext.queries.logs import CountLogs, TopLogCauses
from trailtext.queries.place_check import CheckPlace
from trailtext.queries.places import FindPlaces
from trailtext.queries.proximity import MeasureProximity
from trailtext.queries.towns import NearestTowns
from trailtext.queries.trail_upload import AddTrail
from trailtext.queries.watches import FindAudience, ListWatches, StartWatch, StopWatch

_QUERIES: list[type[Query]] = [
    MeasureProximity,
    NearestTowns,
    DescribeFire,
    CheckPlace,
    FindPlaces,
    GetForecast,
    GetAirQuality,
    ShapeClosure,
    AddTrail,
    ExportDataset,
    ConvertLayer,
    StartWatch,
    ListWatches,
    StopWatch,
    FindAudience,
    CountLogs,
    TopLogCauses,
]
QUERIES = {query.tool: query for query in _QUERIES}
