"""What Open Charge Map lists about charging stations."""

from typing import ClassVar

from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Words


class ChargerReports(AreaSource):
    """Fetch Open Charge Map's status and comments as the dataset "reports".

    Join chargers on id to its station_id. Columns: listed_status (operational, partly
    operational, out of service, or missing), status_at, comments, last_comment, rating.
    A listed status is never live availability.
    """

    tool = "retrieve_charger_reports"
    name = "reports"
    role = "data"
    title: ClassVar[Words] = words("layer.charger_reports")
    credit = "Open Charge Map"
