"""Whether this process is alive, and whether the service can answer."""

from fastapi import APIRouter, Response
from pydantic import AwareDatetime
from redis import RedisError

from trailtext.errors import StoreDown
from trailtext.jobs.broker import QUEUES
from trailtext.monitoring.progress import progress
from trailtext.records.base import Value, now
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
    sweeping: bool = False
    """Watch sweeps are finishing on time."""
    refreshing: bool = False
    """Feed refreshes are ending on time, whether or not their sources answer."""
    last_sweep_at: AwareDatetime | None = None
    last_refresh_at: AwareDatetime | None = None


@router.get("/healthz")
async def alive() -> Alive:
    """This process is serving requests."""
    return Alive()


@router.get("/readyz", responses={503: {"model": Readiness, "description": "Not ready."}})
def ready(services: Using, response: Response) -> Readiness:
    """Both stores answer, every kind of process is running, and timed work is getting done."""
    runtime, state = services.runtime, Readiness()
    try:
        state.workers = {queue: len(heartbeats.alive(runtime.redis, queue)) for queue in QUEUES}
        state.schedulers = len(heartbeats.alive(runtime.redis, "scheduler"))
        done = progress(runtime, now())
        state.last_sweep_at, state.last_refresh_at = done.last_sweep, done.last_refresh
        state.sweeping = done.last_sweep is not None and not done.sweeps_stalled
        state.refreshing = not done.refreshes_stalled
        state.redis = True
        runtime.blobs.ping()
        state.object_store = True
        state.ready = all(
            [*state.workers.values(), state.schedulers, state.sweeping, state.refreshing]
        )
    except (RedisError, StoreDown):
        pass
    response.status_code = 200 if state.ready else 503
    return state
