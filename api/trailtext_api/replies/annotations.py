"""Puts `say` on tool results: a statement's reference for the model, its wording for others."""

import asyncio
from collections.abc import Callable, Sequence

from trailtext.hazards.registry import kinds
from trailtext.queries.fire import FireDetails
from trailtext.queries.forecast import Forecast
from trailtext.queries.proximity import Proximity
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.turn import Call
from trailtext.runtime import Runtime
from trailtext.statements.hazards import key_of
from trailtext.statements.statement import Statement
from trailtext.types import Json
from trailtext_api.replies.facts import Facts
from trailtext_api.replies.findings import period_key
from trailtext_api.replies.references import statements
from trailtext_api.tools import results


def annotated(call: Call, said: Sequence[Statement], label: Callable[[Statement], str]) -> Json:
    """The call's result, with `say` on each entry that has a statement."""
    by_key = {statement.key: statement for statement in reversed(said)}

    def marked(entry: Json, key: str) -> Json:
        return {"say": label(by_key[key]), **entry} if key in by_key else entry

    result = dict(call.result or {})
    if near := call.found(Proximity):
        entries = zip(result.get("nearest", []), near.nearest, strict=False)
        result["nearest"] = [marked(entry, key_of(h, near.place)) for entry, h in entries]
    elif forecast := call.found(Forecast):
        periods = enumerate(result.get("periods", []))
        result["periods"] = [marked(entry, period_key(forecast, n)) for n, entry in periods]
    elif fire := call.found(FireDetails):
        keys = (each.key for each in said if each.hazard and each.hazard.id == fire.fire.id)
        result = marked(result, next(keys, ""))
    return results.fit(result)


async def with_wordings(runtime: Runtime, reader: Conversation, call: Call) -> Json:
    """The result of a tool that was called alone, for a client that writes its own reply.

    A receipt says nothing of what lies where, so it has statements only of what went wrong.
    """
    ids = [call.layer_id] if call.layer_id else []
    layers = await asyncio.to_thread(runtime.stacks.named, reader.scope, ids)
    said = statements(Facts(reader, now(), kinds(runtime.settings), [call], layers))
    if call.finding is None:
        said = [each for each in said if each.kind in ("gap", "question", "row", "measurement")]
    used = set()

    def wording(statement: Statement) -> str:
        used.add(statement.key)
        return statement.forms[-1]

    result = annotated(call, said, wording)
    rest = [each for each in said if each.key not in used and each.kind not in ("place", "count")]
    for count in range(len(rest), 0, -1):
        fuller = result | {"statements": list(dict.fromkeys(s.forms[-1] for s in rest[:count]))}
        if results.fit(fuller) == fuller:
            return fuller
    return result
