"""Structured logs: a JSON line for each event, carrying its turn and job across processes.

Texts, numbers, positions and keys stay out. An exception's message may quote any of them, so only
its type and where it was raised are written, whichever library logged it.
"""

import functools
import logging
import sys
import traceback
from pathlib import Path

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from trailtext.errors import Misconfigured
from trailtext.log_shipping import Shipper
from trailtext.settings import load_settings


def configure_logs(process: str) -> None:
    """Lines go to standard error, and to the store that `retrieve_logs` reads."""
    shipper = _shipper()

    def ship(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
        if shipper:
            shipper.add(event)
        return event

    def name_process(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
        return {"process": process} | {k: v for k, v in event.items() if v is not None}

    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="time"),
        _scrub_exception,
        name_process,
        ship,
    ]
    structlog.configure(
        processors=[*shared, structlog.processors.JSONRenderer()],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    libraries = logging.StreamHandler(sys.stderr)
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=structlog.processors.JSONRenderer(), foreign_pre_chain=shared
        )
    )
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
    # Its warnings quote whole URLs.
    logging.getLogger("urllib3").setLevel(logging.ERROR)


def flush_logs() -> None:
    """For a forked child, which exits without running `atexit`."""
    if shipper := _shipper():
        shipper.flush()


@functools.cache
def _shipper() -> Shipper | None:
    try:
        return Shipper(load_settings())
    except Misconfigured:
        return None  # the process is about to say which setting is wrong, and stop


def _scrub_exception(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    given = event.pop("exc_info", None)
    error = given[1] if isinstance(given, tuple) else sys.exception() if given is True else given
    if isinstance(error, BaseException):
        frames = traceback.extract_tb(error.__traceback__)[-8:]
        event["error"] = type(error).__name__
        event["trace"] = [f"{Path(f.filename).name}:{f.lineno} {f.name}" for f in frames]
    return event
