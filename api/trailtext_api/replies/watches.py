"""Statements for the watch tools. A sender is always told what became of a watch."""

from trailtext.queries.watches import ListWatches, Started, StartWatch, StopWatch, Watching
from trailtext.records.turn import UNRESOLVED, Call
from trailtext.records.watch import Watch
from trailtext.statements import watches
from trailtext.statements.statement import Statement
from trailtext.statements.voice import Voice
from trailtext_api.replies.facts import Facts

TOOLS = (StartWatch.tool, StopWatch.tool, ListWatches.tool)


def confirmations(facts: Facts) -> list[Statement]:
    voice = facts.voice
    calls = [call for call in facts.calls if call.name in TOOLS and call.status not in UNRESOLVED]
    acts = [call for call in calls if call.name != ListWatches.tool]
    if not calls:
        return []
    last = (acts or calls)[-1]
    # A call that failed and was then made again with success is not worth telling.
    said = [] if last.finding else [_refusal(last, voice)]
    started: dict[str, Started] = {}
    ended: dict[str, Watch] = {}
    for call in acts:
        if start := call.found(Started):
            started[start.watch.id] = start
            ended.pop(start.watch.id, None)
        elif stop := call.found(Watching):
            ended |= {watch.id: watch for watch in stop.ended}
            started = {key: start for key, start in started.items() if key not in ended}
    if not started and (left := last.found(Watching)):
        left = Watching(watches=left.watches, ended=list(ended.values()))
        return watches.watching(left, voice, missed=last.name == StopWatch.tool)
    said += [each for start in started.values() for each in watches.started(start, voice)]
    return [*said, watches.ended(list(ended.values()), voice)] if ended else said


def _refusal(call: Call, voice: Voice) -> Statement:
    if call.name != StartWatch.tool:
        return watches.refusal("retry", voice)
    return watches.refusal("failed", voice, call.failure.for_sender if call.failure else ())
