"""Texts a stack while killing and freezing its processes: python -m benchmarks.faults

It starts a stack of its own on loopback, and signals only that stack's processes. Exits with 1 if
a text is lost, answered twice or out of order, or if work is slow to resume.
"""

import argparse
import contextlib
import itertools
import math
import random
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from redis import RedisError

from benchmarks.fault_audit import Audit, Recovery, Text, audit
from benchmarks.fault_traffic import Traffic
from tests.standins.anthropic import Anthropic
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.twilio import Twilio
from tests.standins.waiting import wait_for
from trailtext.jobs.broker import QUEUES
from trailtext.runtime import Runtime
from trailtext_cli.stack.servers import answers

PATIENCE_S = 120
"""How long anything is waited for before it counts as never."""
_FREEZE_S = (4, 9)
"""From within a five-second lease to well past it."""


@dataclass(frozen=True)
class Plan:
    texts: int = 1000
    senders: int = 100
    per_s: float = 2
    seed: int = 1
    kinds: Sequence[str] = ("api", *QUEUES, "scheduler", "redis", "minio")
    at_once: int = 2
    """How many kinds of process are hit in one round."""
    least_rounds: int = 0
    """Rounds go on until the texts have all been sent, and there have been this many."""


@dataclass(frozen=True)
class Blow:
    kind: str
    name: str
    kills: bool

    def __str__(self) -> str:
        return f"{'kill' if self.kills else 'freeze'} {self.name}"


def rounds(plan: Plan, names: Sequence[str]) -> Iterator[list[Blow]]:
    """Every kind is both killed and frozen before any is hit a third time.

    Of two processes of a kind, either or both are hit.
    """
    rng = random.Random(plan.seed)
    while True:
        kills = {kind: rng.random() < 0.5 for kind in plan.kinds}
        for flipped in (False, True):
            order = rng.sample(plan.kinds, len(plan.kinds))
            for start in range(0, len(order), plan.at_once):
                blows = []
                for kind in order[start : start + plan.at_once]:
                    alike = [name for name in names if name.partition("-")[0] == kind]
                    hit = rng.sample(alike, rng.randint(1, len(alike)))
                    blows += [Blow(kind, name, kills[kind] != flipped) for name in sorted(hit)]
                yield blows


class Run:
    """`apis` has each API process's name and URL. A second process of a kind is named `KIND-2`."""

    def __init__(self, service: Service, runtime: Runtime, apis: Mapping[str, str]) -> None:
        self._service, self._runtime, self._apis = service, runtime, apis
        self._traffic = Traffic(service, self._webhooks(list(apis)), PATIENCE_S)
        self._targets = dict(service.processes)
        for parent in (name for name in service.processes if name.startswith("workers")):
            for role in (*QUEUES, "scheduler"):
                name = role + parent.removeprefix("workers")
                self._targets[name] = service.role(role, parent)
                wait_for(lambda name=name: self._targets[name].pid, PATIENCE_S, name)

    def go(self, plan: Plan, report: Callable[[Recovery], None] = lambda _: None) -> Audit:
        traffic, rng = self._traffic, random.Random(plan.seed)
        recoveries: list[Recovery] = []
        traffic.probe(self._webhooks([]), self._has_ended)  # the first answer loads the data
        earlier = self._unfinished()
        traffic.start(plan.texts, plan.senders, plan.per_s, rng)
        try:
            for blows in rounds(plan, sorted(self._targets)):
                time.sleep(rng.uniform(0.5, 3))
                if not traffic.is_flowing() and len(recoveries) >= plan.least_rounds:
                    break
                recoveries.append(self._strike(blows, rng.uniform(*_FREEZE_S)))
                report(recoveries[-1])
                if recoveries[-1].resume_s == math.inf:
                    break
            # A second copy could still be on its way while any turn or send is unfinished.
            traffic.until(lambda: not traffic.is_flowing() and self._is_idle(earlier))
        finally:
            traffic.stop()
        return audit(traffic.accepted, self._service.twilio.sent(), recoveries, traffic.refused)

    def _strike(self, blows: list[Blow], freeze_s: float) -> Recovery:
        """Work has resumed once the interrupted texts, and a new one, have been answered."""
        traffic, processes = self._traffic, self._targets
        interrupted, struck_at = list(traffic.accepted), time.monotonic()
        old_pids = {blow: processes[blow.name].pid for blow in blows if blow.kills}
        frozen = [processes[blow.name] for blow in blows if not blow.kills]
        try:
            for blow in blows:
                processes[blow.name].signal_group(signal.SIGKILL if blow.kills else signal.SIGSTOP)
            time.sleep(freeze_s if frozen else 0)
        finally:
            for process in frozen:
                process.signal_group(signal.SIGCONT)
        back_at = traffic.until(lambda: all(itertools.starmap(self._is_back, old_pids.items())))
        resume_s = math.inf
        if back_at < math.inf:
            webhooks = self._webhooks([blow.name for blow in blows if blow.kind == "api"])
            probed_at = traffic.probe(webhooks, self._has_ended)
            resume_s = max(probed_at, traffic.await_answers(interrupted)) - back_at
        return Recovery(", ".join(map(str, blows)), back_at - struck_at, resume_s)

    def _webhooks(self, names: Sequence[str]) -> list[str]:
        return [f"{self._apis[name]}/sms" for name in names or self._apis]

    def _is_back(self, blow: Blow, old_pid: int | None) -> bool:
        service = self._service
        pid = self._targets[blow.name].pid
        if pid in (None, old_pid):
            return False
        if blow.kind == "api":
            return answers(urlsplit(self._apis[blow.name]).port, "/healthz")
        if server := {"redis": service.redis, "minio": service.minio}.get(blow.kind):
            return server.ready()
        return True

    def _has_ended(self, text: Text) -> bool:
        with contextlib.suppress(RedisError):
            scope = self._runtime.senders.scope(text.sender)
            return all(turn.ended for turn in self._runtime.tables.turns.scan(scope=scope))
        return False

    def _is_idle(self, earlier: set[str]) -> bool:
        with contextlib.suppress(RedisError):
            return self._unfinished() <= earlier
        return False

    def _unfinished(self) -> set[str]:
        tables = self._runtime.tables
        open_states = {tables.turns: ("queued", "running"), tables.messages: ("pending", "sending")}
        return {
            key
            for table, states in open_states.items()
            for state in states
            for key in table.keys(None, state=state)
        }


def _print_round(recovery: Recovery) -> None:
    timing = f"down {recovery.down_s:.1f} s, resumed in {recovery.resume_s:.1f} s"
    print(f"{recovery.blows}: {timing}", file=sys.stderr, flush=True)


def _positive(text: str) -> float:
    if not 0 < float(text) <= 5000:
        raise argparse.ArgumentTypeError("must be above 0 and at most 5000")
    return float(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--texts", type=_positive, default=Plan.texts)
    parser.add_argument("--senders", type=_positive, default=Plan.senders)
    parser.add_argument("--per-s", type=_positive, default=Plan.per_s, help="texts a second")
    parser.add_argument("--seed", type=int, default=Plan.seed)
    given = parser.parse_args()
    plan = Plan(math.ceil(given.texts), math.ceil(given.senders), given.per_s, given.seed)

    directory = Path(tempfile.mkdtemp(prefix="trailtext-faults-"))
    slots = dict.fromkeys(QUEUES, 2) | {"render": 1, "send": 4}
    with (
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
        Service(directory, mirror, anthropic, twilio, concurrency=slots, flower=False) as service,
        contextlib.closing(Runtime.open(service.settings)) as runtime,
    ):
        apis = {"api": service.url, "api-2": service.add_api("api-2")}
        service.add_workers("workers-2")
        service.wait_ready()
        result = Run(service, runtime, apis).go(plan, _print_round)
    print(result.table())
    if result.breaches:
        print(f"Breached: {'; '.join(result.breaches)}. See {directory}/logs.", file=sys.stderr)
        return 1
    shutil.rmtree(directory)
    return 0


if __name__ == "__main__":
    sys.exit(main())
