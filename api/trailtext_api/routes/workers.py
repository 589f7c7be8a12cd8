"""Having a worker answer a query, or draw a map, while an admin request waits."""

import functools
import uuid
from typing import TypeVar

from trailtext.errors import Unavailable
from trailtext.queries.base import Finding, Query
from trailtext.records.base import SYSTEM_SCOPE
from trailtext.records.job import RenderJob
from trailtext.records.map import MapRequest, map_url
from trailtext_api.errors import raised
from trailtext_api.services import Services

F = TypeVar("F", bound=Finding)

_DRAW_WAIT_S = 60


async def ask(
    services: Services,
    query: Query,
    finding: type[F],
    *,
    if_late: str,
    wait_s: float | None = None,
    scope: str = SYSTEM_SCOPE,
) -> F:
    """Raises what the worker raised, or `Unavailable` with the words of `if_late`."""
    wait_s = wait_s or services.settings.tool_wait_s
    job = await services.toolbox.ask(scope, query, str(uuid.uuid4()), wait_s)
    if job is None:
        raise Unavailable(if_late)
    if job.failure:
        raise raised(job.failure)
    return finding.model_validate(job.result)


async def draw(services: Services, request: MapRequest | None) -> str | None:
    """The map's link, or None if it could not be drawn. A preview's words stand without it."""
    if request is None:
        return None
    payload, job_id = RenderJob(request=request), str(uuid.uuid4())
    submit = functools.partial(services.runtime.jobs.submit, "render", payload, job_id=job_id)
    job = await services.jobs.wait(job_id, _DRAW_WAIT_S, submit)
    if job is None or job.failure:
        return None
    return map_url(services.settings.public_url, payload.map_id)
