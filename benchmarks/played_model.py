"""Lets a person or another model play the model's part, through files, on the blind round's scene.

    python -m benchmarks.played_model texts.jsonl FOLDER

FOLDER/prompt.json gets the system prompt and the tools. Each request's messages appear as
FOLDER/N.request.json. The player answers in FOLDER/N.reply.json with a list of tool calls,
`[{"name": ..., "input": {...}}]`, or with a string for plain text. The reviewer approves all own
words, so that judges see the worst case. FOLDER/replies.jsonl gets the conversations.
"""

import itertools
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks import blind_scene
from benchmarks.bench_stack import number
from benchmarks.blind_round import as_sent, read_cases
from tests.standins.anthropic import Reply, call, say, use, verdict
from tests.standins.service import Service
from tests.standins.waiting import wait_for
from trailtext.runtime import Runtime
from trailtext.types import Json

PATIENCE_S = 1800
AT_ONCE = 10


class Player:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._numbers = itertools.count(1)

    def __call__(self, request: Json) -> Reply:
        if "tools" not in request:
            return verdict()
        prompt = {"system": request["system"][0]["text"], "tools": request["tools"]}
        (self._folder / "prompt.json").write_text(json.dumps(prompt))
        name = next(self._numbers)
        (self._folder / f"{name}.request.json").write_text(json.dumps(request["messages"]))
        path = self._folder / f"{name}.reply.json"
        answer = json.loads(wait_for(lambda: path.exists() and path.read_text(), PATIENCE_S))
        if isinstance(answer, str):
            return say(answer)
        return use(*(call(each["name"], **each["input"]) for each in answer))


def converse(service: Service, runtime: Runtime, sender: str, case: Json) -> Json:
    """By SMS, since the admin API would not wait for a slow player."""
    scope, turns = runtime.senders.scope(sender), runtime.tables.turns
    for text in as_sent(case):
        service.twilio.text(sender, text)
        while not all(turn.ended for turn in turns.scan(scope=scope)):
            time.sleep(0.5)
    done = sorted(turns.scan(scope=scope), key=lambda turn: turn.created_at)
    return case | {
        "replies": [t.reply and t.reply.body + " || [map]" * bool(t.reply.map_id) for t in done],
        "drafts": [turn.transcript and turn.transcript.draft for turn in done],
        "model_calls": [turn.usage.calls for turn in done],
    }


def main(texts: Path, folder: Path) -> None:
    cases = read_cases(texts)
    folder.mkdir(parents=True)
    patient = {"daily_model_usd": 1e6, "model_deadline_s": PATIENCE_S}
    with blind_scene.running(**patient) as service, ThreadPoolExecutor(AT_ONCE) as pool:
        service.anthropic.respond = Player(folder)
        senders = map(number, range(len(cases)))
        with closing(Runtime.open(service.settings)) as runtime:
            done = list(pool.map(lambda *each: converse(service, runtime, *each), senders, cases))
    lines = (json.dumps(case, ensure_ascii=False) + "\n" for case in done)
    (folder / "replies.jsonl").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
