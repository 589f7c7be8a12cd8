"""Statements for the watch tools. A sender is always told what became of a watch."""

from trailtext.geography.jurisdictions import coverage
from trailtext.hazards import WILDFIRE
from trailtext.queries.watches import ListWatches, Started, StartWatch, StopWatch, Watching
from trailtext.records.turn import UNRESOLVED, Call
from trailtext.statements import watches
from trailtext.statements.statement import Need, Rank, Statement
from trailtext_api.replies.facts import Facts

TOOLS = (StartWatch.tool, StopWatch.tool, ListWatches.tool)


def confirmations(facts: Facts) -> list[Statement]:
    voice = facts.voice
    calls = [call for call in facts.calls if call.name in TOOLS and call.status not in UNRESOLVED]
    acts = [call for call in calls if call.name != ListWatches.tool]
    starts = [call for call in acts if call.name == StartWatch.tool]
    # A watch that is moved is ended and started again, and only the new one is news.
    for call in (starts or acts or calls)[-1:]:
        if started := call.found(Started):
            kind = facts.kinds[started.nearest.kind] if started.nearest else WILDFIRE
            return watches.started(started, kind, voice)
        if watching := call.found(Watching):
            return watches.watching(watching, voice, missed=call.name == StopWatch.tool)
        return [Statement("watch", "watch:refused", _refusal(call, facts), Rank.PREFACE, Need.MUST)]
    return []


def _refusal(call: Call, facts: Facts) -> list[str]:
    voice = facts.voice
    if call.failure and call.failure.for_sender:
        return [voice.pick(words) for words in call.failure.for_sender]
    if call.name != StartWatch.tool:
        return [voice.say("watch.refused.retry")]
    reason = "not_covered" if call.status == "not_covered" else "failed"
    return [voice.say(f"watch.refused.{reason}", coverage=voice.pick(coverage()))]
