"""JSON that Python's parser takes, but that no record could hold or give back."""

import math
import re

from trailtext.errors import BadInput

MAX_DEPTH = 32
_SURROGATE = re.compile("[\ud800-\udfff]")


def require_storable(body: object) -> None:
    if is_too_deep(body):
        raise BadInput(f"body: is nested more than {MAX_DEPTH} deep.")
    _require_plain(body)


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [part for each in level for part in _parts(each)]
    return bool(level)


def _parts(value: object) -> list[object]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    return value if isinstance(value, list) else []


def _require_plain(value: object) -> None:
    match value:
        case str() if _SURROGATE.search(value):
            raise BadInput("body: has half of a surrogate pair, which is not a character.")
        case float() if not math.isfinite(value):
            raise BadInput("body: has a number that is not finite.")
        case int() if abs(value) >= 1 << 63:
            raise BadInput("body: has a whole number that is too large.")
    for part in _parts(value):
        _require_plain(part)
