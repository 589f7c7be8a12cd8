"""Taking texts in comes before answering them: Twilio drops a text that waits too long."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

_RUSH = 4
"""This many texts arriving at once are a rush."""
_CALM_S = 0.1
_MOST_WAIT_S = 3


class Arrivals:
    def __init__(self) -> None:
        # Threads of their own, which neither turns nor a slow map download can occupy.
        self._threads = ThreadPoolExecutor(3, "arrivals")
        self._arriving = 0
        self._rushed_at = float("-inf")

    async def take(self, accept: Callable[[], object]) -> None:
        self._arriving += 1
        if self._arriving >= _RUSH:
            self._rushed_at = time.monotonic()
        try:
            await asyncio.get_running_loop().run_in_executor(self._threads, accept)
        finally:
            self._arriving -= 1

    async def let_a_rush_pass(self) -> None:
        deadline = time.monotonic() + _MOST_WAIT_S
        while time.monotonic() < min(deadline, self._rushed_at + _CALM_S):
            await asyncio.sleep(_CALM_S)
