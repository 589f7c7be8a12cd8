"""Places that are already resolved, kept so that a tool's `location` can refer to one."""

import hashlib
import re
from typing import cast

from redis import Redis

from trailtext.errors import NotFound
from trailtext.records.base import Value
from trailtext.records.place import Place
from trailtext.stores.stacks import scope_key
from trailtext.types import Heading

PLACE_ID = re.compile(r"place:[0-9a-f]{16}")
_KEPT_S = 24 * 3600


class Along(Value):
    """A stretch of the trail that a place is on or near, measured from the place's own mile."""

    ahead_miles: float = 30
    behind_miles: float = 30
    """Negative to start ahead of the place, as for a hiker who has walked on since."""
    heading: Heading | None = None
    """The place's own by default. With none at all, the longer distance is taken each way."""


class KeptPlace(Value):
    place: Place
    along: Along | None = None


def as_location(redis: Redis, scope: str, place: Place, along: Along | None = None) -> str:
    """An ID that any tool takes as its `location`, and `retrieve_trail_layer` as its `trailName`.

    With `along`, the tool answers `not_found` if no trail passes near the place.
    """
    data = KeptPlace(place=place, along=along).model_dump_json()
    place_id = f"place:{hashlib.sha256(data.encode()).hexdigest()[:16]}"
    redis.set(scope_key(scope, place_id), data, ex=_KEPT_S)
    return place_id


def kept_place(redis: Redis, scope: str, place_id: str) -> KeptPlace:
    data = redis.get(scope_key(scope, place_id))
    if data is None:
        raise NotFound("That place ID has expired. Name the place itself.")
    return KeptPlace.model_validate_json(cast(str, data))
