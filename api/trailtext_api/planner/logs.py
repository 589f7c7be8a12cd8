"""The operator's question about errors: one fetch of the logs, and two passes over it."""

import re

from trailtext.queries.logs import CountLogs, TopLogCauses
from trailtext.reading.gist import Gist
from trailtext.records.inbound import Inbound
from trailtext.sources.log import Logs
from trailtext_api.planner.outcome import Outcome
from trailtext_api.session import Session

_MINUTES = {"minutes": 1, "hours": 60, "days": 1440, "weeks": 10_080}
_COUNTS = {"half": 0.5, "two": 2, "three": 3, "six": 6, "ten": 10}
_MINUTES_IN_A_YEAR = 525_600


async def review(session: Session) -> Outcome:
    await session.call(
        "planner",
        (Logs.tool, {"minutes": minutes_asked(session.inbound)}),
        (CountLogs.tool, {}),
        (TopLogCauses.tool, {}),
    )
    return Outcome()


def minutes_asked(inbound: Inbound) -> float:
    """The reply says how far back it looked, so a span that is misread shows."""
    for unit, minutes in _MINUTES.items():
        if words := inbound.requests.get(unit):
            spelt = (count for name, count in _COUNTS.items() if Gist(words).says(name))
            figure = re.match(r"\d+(?:\.\d+)?", words)
            count = float(figure[0]) if figure else next(spelt, 1)
            return min(max(count * minutes, 1), _MINUTES_IN_A_YEAR)
    is_today = not inbound.requests.keys().isdisjoint(("today", "tonight"))
    return _MINUTES["days" if is_today else "hours"]
