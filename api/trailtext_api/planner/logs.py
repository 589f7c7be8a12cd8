"""The operator's question about errors: one fetch of the logs, and two passes over it."""

import re

from trailtext.queries.logs import CountLogs, TopLogCauses
from trailtext.sources.log import Logs
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.request import Request
from trailtext_api.planner.topics import cue
from trailtext_api.turns.session import Session

CUE = cue(
    r"errors?|logs|failures|exceptions|crash(?:es|ed)|whats? (?:is |has been )?failing"
    r"|errores|fallos|registros"
)

_MINUTES = {"m": 1, "h": 60, "d": 1440, "w": 10_080, "s": 10_080}
_COUNTS = {"half an": 0.5, "half": 0.5, "media": 0.5, "two": 2, "three": 3, "six": 6, "ten": 10}
_SPAN = re.compile(
    rf"\b(?:(\d+(?:\.\d+)?|{'|'.join(_COUNTS)})[ -]?)?"
    r"(min(?:ut[eo])?s?|h(?:ou)?rs?|horas?|(?<=\d)[mhd]|days?|dias?|weeks?|semanas?)\b"
)
_DAY = cue("today|yesterday|overnight|last night|hoy|ayer|anoche")


async def review(session: Session, request: Request) -> Outcome | None:
    if not session.turn.operator:
        return None
    await session.call(
        "planner",
        (Logs.tool, {"minutes": _minutes(request.gist)}),
        (CountLogs.tool, {}),
        (TopLogCauses.tool, {}),
    )
    return Outcome()


def _minutes(gist: str) -> float:
    """The reply says how far back it looked, so a span that is misread shows."""
    if span := _SPAN.search(gist):
        count = _COUNTS.get(span[1]) or float(span[1] or 1)
        return min(max(count * _MINUTES[span[2][0]], 1), 525_600)
    return 1440 if _DAY.search(gist) else 60
