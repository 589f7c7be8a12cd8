"""Errors share a root and name the problem.

A message may reach the model, an operator or a log, so it never quotes a URL, key or phone number.
"""

from collections.abc import Sequence
from typing import Self


class TrailtextError(Exception):
    """Root of every error that Trailtext raises on purpose."""

    for_sender: Sequence[dict[str, str]] = ()
    """What a sender is told of it, in each language: one wording, or several from long to short."""

    def told_as(self, *wordings: dict[str, str]) -> Self:
        """As in `raise NotFound("...").told_as(words("place.past_end", mile=2655))`."""
        self.for_sender = wordings
        return self


class Misconfigured(TrailtextError):
    """A setting is missing or wrong. The message names it."""


class BadInput(TrailtextError):
    """The caller can correct this. The message says how."""

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        """The field of a request that is at fault, so that a form can mark it."""


class TooLarge(BadInput):
    """The input is past a stated size."""


class NotFound(TrailtextError):
    """There is no such place, trail or record."""


class Conflict(TrailtextError):
    """The record is not in a state that allows this."""


class Ambiguous(TrailtextError):
    """A name fits several things. Each choice is a name that fits only one."""

    def __init__(self, message: str, choices: Sequence[str]) -> None:
        super().__init__(message)
        self.choices = list(choices)


class NotCovered(TrailtextError):
    """No source covers the place. The message says who to ask instead."""


class Unavailable(TrailtextError):
    """Could not check. Never the same as having checked and found nothing."""


class ServiceFailed(Unavailable):
    """The message names a service and what it did, and nothing of the request. It may be logged."""


class StoreDown(ServiceFailed):
    """The object store did not answer."""


class Pending(Exception):
    """A job gives up its worker until another job ends or its patience runs out, then runs again.

    Not a `TrailtextError`, so that no handler of failures swallows it.
    """

    def __init__(self, job_id: str | None, patience_s: float) -> None:
        super().__init__(job_id)
        self.job_id = job_id
        self.patience_s = patience_s
