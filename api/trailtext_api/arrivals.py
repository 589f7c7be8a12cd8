"""Taking texts in comes before answering them: a provider drops a text that waits too long."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

T = TypeVar("T")

_RUSH = 4
"""This many texts arriving at once are a rush."""
_CALM_S = 0.1
_MOST_WAIT_S = 3


class Arrivals(Generic[T]):
    """Texts that come during one write share the next, and so wait for the disk together."""

    def __init__(self, save: Callable[[Sequence[T]], None]) -> None:
        self._save = save
        # A thread of its own, which neither turns nor a slow map download can occupy.
        self._thread = ThreadPoolExecutor(1, "arrivals")
        self._writing = asyncio.Lock()
        self._next: tuple[list[T], asyncio.Task[None]] | None = None
        self._arriving = 0
        self._rushed_at = float("-inf")

    async def take(self, text: T) -> None:
        """Returns once the text is saved, and raises what saving it raised."""
        if self._next is None:
            texts: list[T] = []
            self._next = texts, asyncio.create_task(self._write(texts))
        texts, write = self._next
        texts.append(text)
        self._arriving += 1
        try:
            # One request's being cancelled must not stop the write that others wait for.
            await asyncio.shield(write)
        finally:
            if self._arriving >= _RUSH:
                self._rushed_at = time.monotonic()
            self._arriving -= 1

    async def let_a_rush_pass(self) -> None:
        deadline = time.monotonic() + _MOST_WAIT_S
        while self._is_rush() and time.monotonic() < deadline:
            await asyncio.sleep(_CALM_S)

    def _is_rush(self) -> bool:
        return self._arriving >= _RUSH or time.monotonic() < self._rushed_at + _CALM_S

    async def _write(self, texts: list[T]) -> None:
        async with self._writing:
            self._next = None
            await asyncio.get_running_loop().run_in_executor(self._thread, self._save, texts)
