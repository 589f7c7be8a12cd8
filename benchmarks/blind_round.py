"""Runs conversations through the real stack with no model, and writes the replies out for judges.

    python -m benchmarks.blind_round texts.jsonl replies.jsonl
    python -m benchmarks.blind_round --describe

Each line is `{"id": 1, "kind": "ordinary", "device": "phone", "texts": [...], "expect": "..."}`.
It is written out again with `replies`, one for each text. See docs/reading.md.
"""

import argparse
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import blind_scene
from benchmarks.bench_stack import number
from tests.standins.service import Service
from trailtext.decoding import decode
from trailtext.reading.devices import strip_suffix
from trailtext.types import Json

_LINK = " inreachlink.com/TEST"
"""What a satellite messenger adds when it sends no position."""


def as_sent(case: Json) -> list[str]:
    is_satellite = case.get("device") == "satellite"
    return [t + _LINK * (is_satellite and not strip_suffix(t).satellite) for t in case["texts"]]


def converse(service: Service, sender: str, case: Json) -> Json:
    return case | {"replies": [reply_to(service, sender, text) for text in as_sent(case)]}


def reply_to(service: Service, sender: str, text: str) -> str:
    """Every message that the text brings, with "[map]" for a picture."""
    answer = service.ask(sender, text)
    return " || ".join(reply.get("body") or "[map]" for reply in answer["replies"])


def read_cases(path: Path) -> list[Json]:
    cases = []
    for line_number, line in enumerate(decode(path.read_bytes()).splitlines(), 1):
        try:
            cases += [json.loads(line)] if line.strip() else []
        except ValueError as error:
            sys.exit(f"{path}, line {line_number}, is not JSON: {error}")
        if cases and not (isinstance(cases[-1], dict) and isinstance(cases[-1].get("texts"), list)):
            sys.exit(f'{path}, line {line_number}, has no list of "texts".')
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("texts", type=Path, nargs="?")
    parser.add_argument("replies", type=Path, nargs="?")
    parser.add_argument("--describe", action="store_true", help="print the scene as it is loaded")
    options = parser.parse_args()
    if not (options.describe or options.replies):
        parser.error("give a file of texts and a file for the replies, or --describe")
    cases = read_cases(options.texts) if options.replies else []
    with blind_scene.running() as service, ThreadPoolExecutor(3) as pool:
        if options.describe:
            print(blind_scene.describe(service))
        senders = map(number, range(len(cases)))
        done = list(pool.map(lambda *each: converse(service, *each), senders, cases))
    if options.replies:
        lines = (json.dumps(case, ensure_ascii=False) + "\n" for case in done)
        options.replies.write_text("".join(lines), "utf-8")
        emergencies = [case for case in done if case.get("kind") == "emergency"]
        told = sum(bool(re.search("911", " ".join(case["replies"]))) for case in emergencies)
        print(f"{len(done)} conversations. {told} of {len(emergencies)} emergencies mention 911.")


if __name__ == "__main__":
    main()
