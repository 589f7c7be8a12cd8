"""The API also looks for incidents to text, since the scheduler cannot report its own death."""

import asyncio

import structlog
from redis import RedisError

from trailtext.monitoring import pager
from trailtext.runtime import Runtime

_PAUSE_S = 5

log = structlog.get_logger()


async def page_forever(runtime: Runtime) -> None:
    while True:
        await asyncio.sleep(_PAUSE_S)
        try:
            await asyncio.to_thread(pager.check_if_due, runtime)
        except RedisError:
            pass
        except Exception:
            log.exception("incidents could not be checked")
