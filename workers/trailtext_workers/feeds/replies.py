"""A service's JSON as a typed value, or a failure that names the fields that changed."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from trailtext.errors import Unavailable

M = TypeVar("M", bound=BaseModel)


def checked(model: type[M], reply: object) -> M:
    try:
        return model.model_validate(reply)
    except ValidationError as error:
        paths = [[part for part in e["loc"] if isinstance(part, str)] for e in error.errors()]
    if fields := dict.fromkeys(".".join(path) for path in paths if path):
        raise Unavailable(f"The feed no longer has the fields {', '.join(fields)} as expected.")
    raise Unavailable("The feed's reply no longer has the expected form.")
