"""Official emergency messages near a place."""

from trailtext.sources.message import Messages
from trailtext_workers.analysis import current
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Messages, context: Context) -> Retrieved:
    found = current.messages(context, resolve(context, source.location), source.radius_miles)
    return found.retrieved(note="Most orders are not sent this way, so none is not an all-clear.")
