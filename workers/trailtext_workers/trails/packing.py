"""A trail as bytes for the object store."""

import io

import numpy as np

from trailtext_workers.geometry.trail import Trail

_TEXTS = ("id", "name", "credit")
_ARRAYS = ("lon", "lat", "miles", "starts", "markers")


def pack(trail: Trail) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **{name: getattr(trail, name) for name in (*_TEXTS, *_ARRAYS)})
    return buffer.getvalue()


def unpack(data: bytes) -> Trail:
    with np.load(io.BytesIO(data), allow_pickle=False) as stored:
        texts = {name: stored[name].item() for name in _TEXTS}
        return Trail(**texts, **{name: stored[name] for name in _ARRAYS})
