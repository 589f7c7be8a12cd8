"""Whether this process is alive, and whether the service can answer."""

from fastapi import APIRouter, Response
from redis import RedisError

from trailtext.errors import StoreDown
from trailtext.jobs.broker import QUEUES
from trailtext.records.base import Value
from trailtext.stores import heartbeats
from trailtext_api.services import Using

router = APIRouter(tags=["health"])


class Alive(Value):
    alive: bool = True


class Readiness(Value):
    ready: bool = False
    redis: bool = False
    object_store: bool = False
    workers: dict[str, int] = {}
    """Live workers on each queue."""
    schedulers: int = 0


@router.get("/healthz")
async def alive() -> Alive:
    """This process is serving requests."""
    return Alive()


@router.get("/readyz", responses={503: {"model": Readiness, "description": "Not ready."}})
def ready(services: Using, response: Response) -> Readiness:
    """Both stores answer, and each queue has a worker."""
    runtime, state = services.runtime, Readiness()
    try:
        state.workers = {queue: len(heartbeats.alive(runtime.redis, queue)) for queue in QUEUES}
        state.schedulers = len(heartbeats.alive(runtime.redis, "scheduler"))
        state.redis = True
        runtime.blobs.ping()
        state.object_store = True
        state.ready = all(state.workers.values())
    except (RedisError, StoreDown):
        pass
    response.status_code = 200 if state.ready else 503
    return state
