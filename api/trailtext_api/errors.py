"""One table from exceptions to HTTP statuses, and one shape for every error."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import structlog
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from redis import RedisError
from starlette.exceptions import HTTPException

from trailtext import errors
from trailtext.records.base import Value
from trailtext.records.job import Failure

STATUSES: dict[type[errors.TrailtextError], int] = {
    errors.TooLarge: 413,
    errors.BadInput: 422,
    errors.Ambiguous: 422,
    errors.NotCovered: 422,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.Unavailable: 503,
}

_PLAIN_FAULTS = {
    "missing": "This is needed.",
    "string_too_short": "This cannot be blank.",
    "string_too_long": "Use at most {max_length} characters.",
    "too_long": "Give at most {max_length}.",
    "greater_than_equal": "Use {ge:,g} or more.",
    "less_than_equal": "Use {le:,g} or less.",
    "extra_forbidden": "There is no such field.",
    "value_error": "{error}",
}
"""By pydantic's error type."""

log = structlog.get_logger()


class Problem(Value):
    code: str
    """The status in words: `not_found`."""
    message: str
    fields: dict[str, str] = {}
    """What is wrong with each field that is at fault, for a form to show beside it."""


class ErrorBody(Value):
    error: Problem


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorBody, "description": "The request was refused."},
    422: {"model": ErrorBody, "description": "The input is not valid."},
    503: {"model": ErrorBody, "description": "A store or worker did not answer."},
}


def refusal(
    status: int,
    message: str,
    headers: Mapping[str, str] | None = None,
    fields: dict[str, str] | None = None,
) -> JSONResponse:
    problem = Problem(code=HTTPStatus(status).name.lower(), message=message, fields=fields or {})
    return JSONResponse(ErrorBody(error=problem).model_dump(exclude_defaults=True), status, headers)


def raised(failure: Failure) -> errors.TrailtextError:
    """A worker's failure as the error that it was."""
    match failure.status:
        case "unavailable":
            return errors.Unavailable(failure.note)
        case "ambiguous":
            return errors.BadInput(f"{failure.note} Choose from: {'; '.join(failure.choices)}.")
    return errors.BadInput(failure.note, field=failure.field)


def handle_errors(app: FastAPI) -> None:
    for kind in (errors.TrailtextError, HTTPException, RequestValidationError, RedisError):
        app.add_exception_handler(kind, _answer)
    app.add_exception_handler(Exception, _answer)


async def _answer(_: Request, error: Exception) -> JSONResponse:
    for kind, status in STATUSES.items():
        if isinstance(error, kind):
            if isinstance(error, errors.BadInput) and error.field:
                return refusal(status, f"{error.field}: {error}", fields={error.field: str(error)})
            return refusal(status, str(error))
    match error:
        case HTTPException():
            return refusal(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            faults = dict(map(_plain, error.errors()[:5]))
            message = " ".join(f"{name}: {text}" if name else text for name, text in faults.items())
            return refusal(422, message, fields={name: faults[name] for name in faults if name})
        case RedisError():
            return refusal(503, "Redis did not answer.")
    log.error("request failed", exc_info=error)
    return refusal(500, "An internal error. The log has its trace.")


def _plain(fault: Mapping[str, Any]) -> tuple[str, str]:
    """The field that a validation error is about, if it is about one, and what is wrong."""
    path = fault["loc"][1:] if fault["loc"][:1] in [("body",), ("query",)] else fault["loc"]
    wording = _PLAIN_FAULTS.get(fault["type"])
    text = wording.format(**fault.get("ctx", {})) if wording else f"{fault['msg']}."
    name = ".".join(map(str, path))
    if not name and fault["type"] != "value_error":
        name = "body"
    return name.encode(errors="replace").decode(), text.encode(errors="replace").decode()
