"""A cache that is bounded in bytes, so that a worker's memory stays flat."""

from collections import OrderedDict
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Recent(Generic[K, V]):
    """Drops what was used longest ago."""

    def __init__(self, limit_bytes: int) -> None:
        self._free_bytes = limit_bytes
        self._items: OrderedDict[K, tuple[V, int]] = OrderedDict()

    def get(self, key: K) -> V | None:
        if key not in self._items:
            return None
        self._items.move_to_end(key)
        return self._items[key][0]

    def put(self, key: K, value: V, size_bytes: int) -> None:
        if key in self._items:
            self._free_bytes += self._items.pop(key)[1]
        self._items[key] = value, size_bytes
        self._free_bytes -= size_bytes
        while self._free_bytes < 0:
            self._free_bytes += self._items.popitem(last=False)[1][1]
