"""What Open Charge Map lists about the charging stations near a place."""

from trailtext.locales import words
from trailtext.sources.charger import NOT_LIVE
from trailtext.sources.charger_report import ChargerReports
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.roadside import ocm
from trailtext_workers.roadside.spots import Circle, spots


def retrieve(source: ChargerReports, context: Context) -> Retrieved:
    located = resolve(context, source.location)
    circle = Circle.around(located, source.radius_miles, ocm.MOST_MILES)
    return spots(
        context,
        f"ocm {circle}",
        lambda: ocm.sites(context, circle),
        ocm.COLUMNS,
        located,
        source.radius_miles,
        if_cut=words("gap.charger_reports"),
        note=NOT_LIVE,
    )
