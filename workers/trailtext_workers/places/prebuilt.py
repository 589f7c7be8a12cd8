"""Keeps the offline indexes on disk. Reading one takes a tenth of the time of building it.

A file's name is a hash of the code and data that it was built from, so it is never stale. Its
arrays are mapped rather than read, so only the parts that are used take memory.
"""

import contextlib
import functools
import hashlib
import itertools
import mmap
import pickle
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import numpy as np

from trailtext import geography, locales
from trailtext.caches import cache_dir

T = TypeVar("T")

_HERE = Path(__file__).parent
_SOURCES = (_HERE, _HERE.with_name("geometry"), Path(geography.__file__).parent, locales.FOLDER)
_LIBRARIES = ("anyascii", "basemap-data", "numpy", "shapely", "tzfpy", "zipcodes")
_OUTDATED_S = 3600
"""Writing a file deletes those of other versions that are older than this."""


class PackedList(Generic[T]):
    """Values that become Python objects only when they are asked for, and anew each time."""

    def __init__(self, values: Iterable[T]) -> None:
        pickles = [pickle.dumps(value) for value in values]
        self._offsets = np.cumsum([0, *map(len, pickles)])
        self._bytes = np.frombuffer(b"".join(pickles), np.uint8)

    def __getitem__(self, number: int) -> T:
        start, end = self._offsets[number : number + 2]
        return cast(T, pickle.loads(self._bytes[start:end].data))


class PackedDict(Mapping[str, T]):
    """As `PackedList`, by name."""

    def __init__(self, values: Mapping[str, T]) -> None:
        keys = sorted(values)
        self._keys = np.array([key.encode() for key in keys])
        self._values = PackedList(values[key] for key in keys)

    def __getitem__(self, key: str) -> T:
        wanted = key.encode(errors="replace")
        # A longer key would have numpy copy the whole array.
        row = int(self._keys.searchsorted(wanted[: self._keys.itemsize]))
        if row == len(self._keys) or bytes(self._keys[row]) != wanted:
            raise KeyError(key)
        return self._values[row]

    def __iter__(self) -> Iterator[str]:
        return (key.decode() for key in self._keys)

    def __len__(self) -> int:
        return len(self._keys)


def prebuilt(build: Callable[[], T]) -> Callable[[], T]:
    """As `functools.cache`, and across restarts. Without a folder to write in, it is built."""

    @functools.cache
    @functools.wraps(build)
    def load() -> T:
        path = _folder() / f"{_fingerprint()}-{build.__name__}"
        with contextlib.suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            return cast(T, _read(path))
        built = build()
        with contextlib.suppress(OSError):
            _write(path, built)
        return built

    return load


def build_apart(warm: Callable[[], None]) -> None:
    """Write the files from another process, which takes the memory used in building away."""
    if not any(_folder().glob(f"{_fingerprint()}-*")):
        with ProcessPoolExecutor(1) as builder:
            builder.submit(warm).result()


def _write(path: Path, built: object) -> None:
    """The sizes of the parts, then the pickle, then each of its arrays."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in path.parent.iterdir():
        if time.time() - old.stat().st_mtime > _OUTDATED_S and _fingerprint() not in old.name:
            old.unlink()
    arrays: list[pickle.PickleBuffer] = []
    parts = [pickle.dumps(built, 5, buffer_callback=arrays.append), *map(bytes, arrays)]
    draft = path.with_name(uuid.uuid4().hex)
    draft.write_bytes(b"".join([pickle.dumps([len(part) for part in parts]), *parts]))
    draft.replace(path)


def _read(path: Path) -> Any:
    with path.open("rb") as file:
        edges = list(itertools.accumulate(pickle.load(file), initial=file.tell()))
        whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        if len(whole) != edges[-1]:
            raise EOFError
        return pickle.load(file, buffers=[whole[a:b] for a, b in itertools.pairwise(edges[1:])])


def _folder() -> Path:
    return cache_dir() / "indexes"


@functools.cache
def _fingerprint() -> str:
    digest = hashlib.sha256(" ".join(map(version, _LIBRARIES)).encode())
    for path in sorted(path for folder in _SOURCES for path in folder.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(path.read_bytes())
    return digest.hexdigest()[:24]
