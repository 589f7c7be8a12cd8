"""Texts that start, list and end watches. Code words the reply, whoever called the tool."""

import re

from trailtext.queries.watches import (
    MOST_AHEAD_MILES,
    MOST_RADIUS_MILES,
    MOST_WATCHES,
    ListWatches,
    Started,
    StartWatch,
    StopWatch,
    Watching,
)
from trailtext.records.turn import Call
from trailtext.sources.trail import Trail
from trailtext.types import Json
from trailtext.wording import watches as wording
from trailtext.wording.lines import Line, Rank, fit
from trailtext.wording.voice import Voice
from trailtext_api.planner.locating import Asked, call_once, locate
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.phrases import Phrase
from trailtext_api.planner.request import PHONE_NUMBER, WEEKDAYS, Request, gist_of
from trailtext_api.planner.topics import cue
from trailtext_api.turns.facts import UNRESOLVED, Facts, status_of
from trailtext_api.turns.session import Session

_ALERTS = r"(?:watch(?:es|ing)?|alerts?|alerting(?: me)?|notifications|alertas?|avisos?)"
_LATER = r"starts?|breaks? out|pops? up|new|closer|changes?|happens?|comes?|gets?|issued"
_MONTH = r"(?:jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[a-z]*"
_UNTIL = cue(
    r"(?:until|untill|till?|thru|through|hasta)(?: (?:next|this|el|proximo))* "
    rf"({'|'.join(WEEKDAYS)}|mon|tue|wed|thu|sat|sun|tomorrow|tonight|manana|\d{{4}}-\d\d-\d\d"
    rf"|{_MONTH}\.? \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? (?:de |of )?{_MONTH}|\d\d?/\d\d?)"
)

STOP = cue(
    rf"un ?watch|(?:stop|end|cancel|remove|delete|quit|turn off|no more)(?: (?:my|the|all|of))* "
    rf"{_ALERTS}|(?:dont|do not) (?:watch|alert me)|(?:deja|deje|dejar) de (?:vigilar|avisar\w*)"
    rf"|(?:cancela|quita|termina|desactiva|no mas)r?(?: (?:mis?|las?|los|todas))* {_ALERTS}"
    r"|no me avises?"
)
LIST = cue(
    r"^watches\W*$|(?:my|list|mis) (?:watches|alertas)|my alerts"
    r"|what (?:are you|am i) watching|que (?:estas? vigilando|vigilas?)"
)
START = cue(
    r"(?:^|(?<=you )|(?<=please )|(?<=pls )|(?<=and )|(?<=[.,;?!] ))watch(?! out| duty)"
    r"|(?:start|set up|set|add|keep|put) (?:an? )?(?:watch(?:ing)?|alerts?)|keep an eye"
    r"|(?:alert|notify|warn|ping) (?:me|us)|keep (?:me|us) (?:posted|updated)"
    rf"|(?:(?:text|txt|message|msg|tell) (?:me|us)|let (?:me|us) know)"
    rf"(?= (?:if|when) .*(?:{_LATER}))"
    r"|avisa(?:me|nos)|avise(?:n?me|n?nos)|alertame|notificame|vigil(?:a|ar|e|en)"
)
START_WORDS = cue(
    rf"{START.pattern}|{_UNTIL.pattern}|{_LATER}|ahead of (?:me|us)|empieza|comienza|acerca|surge"
)
STOP_WORDS = cue(rf"{STOP.pattern}|all|everything|todo|todas")
_COMMAND = re.compile(r"^\W*(?:un ?watch|watch(?:es)?(?! out| duty))\b")
_TOOLS = (StartWatch.tool, StopWatch.tool, ListWatches.tool)


def is_command(text: str) -> bool:
    """WATCH and UNWATCH, with or without a place, never go to the model."""
    return _COMMAND.search(gist_of(text)) is not None


async def start(session: Session, request: Request) -> Outcome:
    voice = Voice.of(session.conversation, session.turn.created_at)
    if PHONE_NUMBER.search(request.gist):
        return Outcome([Line(Rank.ANSWER, [wording.refusal("not_yours", voice)], "always")])
    until = _UNTIL.search(request.gist)
    last = None if request.places else session.conversation.place
    heading = request.heading or (last and last.stretch and last.stretch.heading)
    given: Json = {
        "radiusMiles": request.radius_miles and min(request.radius_miles, MOST_RADIUS_MILES),
        "aheadMiles": request.ahead_miles and min(request.ahead_miles, MOST_AHEAD_MILES),
        "heading": heading,
        "days": request.days,
        "until": until and until[1],
    }
    given = {name: value for name, value in given.items() if value}

    def asks(phrase: Phrase) -> list[Asked]:
        watch: Asked = (StartWatch.tool, given | {"location": phrase.text})
        return [(Trail.tool, {"trailName": phrase.text}), watch] if phrase.is_trail else [watch]

    settled = await locate(session, request, asks)
    return settled if isinstance(settled, Outcome) else Outcome()


async def stop(session: Session, request: Request) -> Outcome:
    typed = session.inbound.typed
    names = [str(typed)] if typed else [phrase.text for phrase in request.places]
    if request.ahead_miles or request.says("ahead|adelante"):
        names = ["ahead"]
    for given in [{"location": name} for name in names] or [{}]:
        (call,) = await call_once(session, (StopWatch.tool, given))
        if not call.finding or call.finding["ended"]:
            break
    return Outcome()


async def listing(session: Session, _: Request) -> Outcome:
    await call_once(session, (ListWatches.tool, {}))
    return Outcome()


def settles(calls: list[Call]) -> bool:
    """Whether a watch tool has had the last word, so that the reply is its confirmation."""
    return _decisive(calls) is not None


def confirmation(facts: Facts, limit: int) -> str | None:
    call, voice = _decisive(facts.calls), facts.voice
    if call is None:
        return None
    if call.finding is None:
        lines = [Line(Rank.ANSWER, [_failure(call, voice)], "always")]
    elif call.name == StartWatch.tool:
        lines = wording.started(Started.model_validate(call.finding), voice)
    else:
        found = Watching.model_validate(call.finding)
        lines = wording.watching(found, voice, missed=call.name == StopWatch.tool)
    stamp = [Line(Rank.SAMPLE, ["SAMPLE:"], "always")] if facts.sample else []
    return fit(stamp + lines, limit, satellite=voice.terse)


def _decisive(calls: list[Call]) -> Call | None:
    """A list counts only when it was all that was asked for."""
    own = [call for call in calls if call.name in _TOOLS]
    acts = [call for call in own if call.name != ListWatches.tool]
    last = (acts or (own if own == calls else []))[-1:]
    return next((call for call in last if status_of(call) not in UNRESOLVED), None)


def _failure(call: Call, voice: Voice) -> str:
    note = (call.result or {}).get("note", "")
    if call.name != StartWatch.tool:
        return wording.refusal("retry", voice)
    if status_of(call) == "not_covered":
        return wording.refusal("not_covered", voice)
    if f"{MOST_WATCHES} watches" in note:
        return wording.refusal("too_many", voice)
    return wording.refusal("bad_end" if note.startswith("until") else "failed", voice)
