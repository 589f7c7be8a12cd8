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

log = structlog.get_logger()


class Problem(Value):
    code: str
    """The status in words: `not_found`."""
    message: str


class ErrorBody(Value):
    error: Problem


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorBody, "description": "The request was refused."},
    422: {"model": ErrorBody, "description": "The input is not valid."},
    503: {"model": ErrorBody, "description": "A store or worker did not answer."},
}


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = ErrorBody(error=Problem(code=HTTPStatus(status).name.lower(), message=message))
    return JSONResponse(body.model_dump(), status, headers)


def raised(failure: Failure) -> errors.TrailtextError:
    """A worker's failure as the error that it was."""
    match failure.status:
        case "unavailable":
            return errors.Unavailable(failure.note)
        case "ambiguous":
            return errors.BadInput(f"{failure.note} Choose from: {'; '.join(failure.choices)}.")
    return errors.BadInput(failure.note)


def handle_errors(app: FastAPI) -> None:
    for kind in (errors.TrailtextError, HTTPException, RequestValidationError, RedisError):
        app.add_exception_handler(kind, _answer)
    app.add_exception_handler(Exception, _answer)


async def _answer(_: Request, error: Exception) -> JSONResponse:
    for kind, status in STATUSES.items():
        if isinstance(error, kind):
            return refusal(status, str(error))
    match error:
        case HTTPException():
            return refusal(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            return refusal(422, "; ".join(faults).encode(errors="replace").decode())
        case RedisError():
            return refusal(503, "Redis did not answer.")
    log.error("request failed", exc_info=error)
    return refusal(500, "An internal error. The log has its trace.")
