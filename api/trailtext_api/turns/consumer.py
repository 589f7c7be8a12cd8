"""Takes turns from an inbox, and keeps their leases while they run."""

import asyncio
import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import structlog
from redis import RedisError

from trailtext.stores.inbox import Claim, Inbox
from trailtext_api.services import Services
from trailtext_api.turns.runner import run_turn

T = TypeVar("T")

_RENEW_S = 1
_IDLE_S = 0.5

log = structlog.get_logger()


class Consumer:
    def __init__(self, services: Services, inbox: Inbox) -> None:
        self._services = services
        self._inbox = inbox
        self._running: dict[Claim, asyncio.Task[None]] = {}
        self._woken = asyncio.Event()
        # A renewal that queued behind the turns' own work would lose their leases in a surge.
        self._threads = ThreadPoolExecutor(2, "leases")

    def wake(self) -> None:
        self._woken.set()

    async def run_forever(self) -> None:
        renewing = asyncio.create_task(self._renew_forever())
        try:
            while True:
                self._woken.clear()
                with contextlib.suppress(RedisError):
                    await self._claim()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_IDLE_S):
                        await self._woken.wait()
        finally:
            for task in (renewing, *self._running.values()):
                task.cancel()
            self._threads.shutdown(wait=False)

    async def _call(self, function: Callable[..., T], argument: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, argument)

    async def _claim(self) -> None:
        if self._inbox.priority == "normal":
            await self._services.arrivals.let_a_rush_pass()
        room = self._services.settings.concurrent_turns - len(self._running)
        if room > 0:
            for claim in await self._call(self._inbox.claim, room):
                self._running[claim] = asyncio.create_task(self._run(claim))

    async def _run(self, claim: Claim) -> None:
        """Whatever stops a turn, its lease lapses and it resumes from its last saved step."""
        try:
            with structlog.contextvars.bound_contextvars(turn=claim.turn_id):
                await run_turn(self._services, self._inbox, claim)
            await asyncio.to_thread(self._inbox.finish, claim)
        except RedisError:
            log.warning("Redis went away during a turn", turn=claim.turn_id)
        except Exception:
            log.exception("turn crashed", turn=claim.turn_id)
        finally:
            del self._running[claim]
            self.wake()

    async def _renew_forever(self) -> None:
        while True:
            await asyncio.sleep(_RENEW_S)
            with contextlib.suppress(RedisError):
                held = list(self._running)
                for lost in await self._call(self._inbox.renew, held) if held else []:
                    if task := self._running.get(lost):
                        task.cancel()
