"""The shared stack with its processes killed, frozen and removed."""

import contextlib
import math
import signal
import threading
from types import SimpleNamespace

import psutil
import pytest

from benchmarks.fault_audit import Recovery, Text, audit
from benchmarks.faults import Plan, Run, rounds
from tests.standins.arcgis import perimeter
from tests.standins.waiting import wait_for
from trailtext.jobs.lifecycle import MAX_STARTS
from trailtext.stores import spend

ASKED = "map of fires near 47.4284, -121.4137"
FIRST, SECOND = Text("hiker", "1", wants_map=True), Text("hiker", "2", wants_map=False)


def words(text, body="Alder Fire is 6mi NE."):
    return SimpleNamespace(to=text.sender, sender=text.to, body=body, media_urls=[])


def picture(text):
    return SimpleNamespace(to=text.sender, sender=text.to, body="", media_urls=["map"])


@pytest.mark.parametrize(
    ("sent", "breaches"),
    [
        ([words(FIRST), picture(FIRST), words(SECOND)], []),
        ([words(FIRST, "Can't check. NOT an all-clear."), words(SECOND)], []),
        ([picture(FIRST), words(SECOND)], ["Lost"]),
        ([words(FIRST), words(FIRST, "Alder, in other words"), words(SECOND)], ["Answered twice"]),
        ([words(FIRST), picture(FIRST), picture(FIRST), words(SECOND)], ["Answered twice"]),
        ([words(SECOND), words(FIRST)], ["Out of order"]),
        ([words(FIRST), words(SECOND), picture(FIRST)], ["Out of order"]),
        ([picture(FIRST), words(FIRST), words(SECOND)], ["Out of order"]),
        ([words(FIRST, "No fires."), words(SECOND)], ["Silent on the fire, with no warning"]),
    ],
)
def test_the_audit_names_each_breach(sent, breaches):
    assert audit([FIRST, SECOND], sent, [Recovery("kill api", 1, 9)]).breaches == breaches


def test_the_audit_fails_a_slow_recovery_and_a_refused_text():
    for resume_s in (10.1, math.inf):
        result = audit([], [], [Recovery("kill api", 1, resume_s)], refused=1)
        assert result.breaches == ["Never accepted", "Seconds to resume, slowest"]
        assert f"| Seconds to resume, slowest | {resume_s} | 10 |" in result.table()


def test_a_seed_fixes_the_blows_and_every_kind_gets_both():
    plan = Plan(kinds=("api", "redis"), at_once=1)
    runs = [rounds(plan, ["api", "api-2", "redis"]) for _ in range(2)]
    first, again = ([blow for _ in range(4) for blow in next(run)] for run in runs)
    assert first == again
    assert len({(blow.kind, blow.kills) for blow in first}) == 4


@pytest.mark.timeout(420)
def test_no_text_is_lost_doubled_or_reordered_by_kills_and_freezes(stack, runtime):
    kinds = ("api", "fetch", "render", "send", "redis", "minio")
    plan = Plan(texts=30, senders=5, per_s=2, seed=3, kinds=kinds, at_once=6, least_rounds=2)
    try:
        apis = {"api": stack.url, "api-2": stack.add_api("api-2")}
        stack.wait_ready()
        result = Run(stack, runtime, apis).go(plan)
    finally:
        stack.remove("api-2", 0)
    assert (result.texts, len(result.recoveries) >= 2) == (30, True)
    # How soon work resumes depends on the machine, so the benchmark judges that.
    assert result.slowest_resume_s < math.inf
    assert set(result.breaches) <= {"Seconds to resume, slowest"}, result.table()


@contextlib.contextmanager
def without(stack, name):
    program = stack.remove(name, 0)
    try:
        yield
    finally:
        stack.restore(program)


def ended_turn(runtime, sender):
    turns = runtime.tables.turns
    (turn_id,) = turns.keys(None, scope=runtime.senders.scope(sender))
    wait_for(lambda: turns.require(turn_id).ended, 60)
    return turns.require(turn_id)


def test_a_job_that_keeps_killing_its_worker_fails_and_the_words_go(stack, twilio, sender, runtime):
    stack.serve_fires([perimeter("Alder", -119.6, 48.6)])
    # Tiles that never come keep each start going until it is killed.
    released = threading.Event()
    stack.tiles.paint = lambda *_: released.wait(30) and None
    twilio.text(sender, "map of fires near 48.55, -119.7")
    jobs, scope = runtime.tables.jobs, runtime.senders.scope(sender)

    def render_job():
        return next((job for job in jobs.scan(scope=scope) if job.kind == "render"), None)

    for start in range(1, MAX_STARTS + 1):
        wait_for(lambda start=start: (job := render_job()) and job.attempts == start)
        for child in psutil.Process(stack.role("render").pid).children():
            child.send_signal(signal.SIGKILL)
        runtime.redis.delete(f"jobs:lease:{render_job().id}")  # rather than wait for it to lapse
    released.set()
    assert ended_turn(runtime, sender).reply.map_id is None
    assert wait_for(lambda: render_job().failure).note == "The job stopped its worker 3 times."
    (reply,) = twilio.sent(sender)
    assert "Alder" in reply.body


def test_with_no_render_worker_the_words_go_without_waiting(stack, twilio, sender, runtime):
    stack.serve_fires([perimeter("Alder", -121.3, 47.5)])
    render = stack.role("render")
    render.signal_group(signal.SIGSTOP)
    try:
        runtime.redis.delete("alive:render")  # rather than wait for its heartbeat to age
        twilio.text(sender, ASKED)
        turn = ended_turn(runtime, sender)
    finally:
        render.signal_group(signal.SIGCONT)
    (drawing,) = (call for call in turn.calls if call.name == "generate_map")
    assert drawing.result["note"].startswith("No render worker is running.")
    (reply,) = twilio.sent(sender)
    assert "Alder" in reply.body


def test_with_minio_down_the_fire_is_told_with_no_map(stack, twilio, sender, new_sender, runtime):
    stack.serve_fires([perimeter("Alder", -121.3, 47.5)])
    stack.ask(new_sender(), "fires near 47.3, -121.2")  # so that the worker holds the snapshots
    with without(stack, "minio"):
        twilio.text(sender, ASKED)
        ended_turn(runtime, sender)
    wait_for(stack.minio.ready)
    (reply,) = twilio.sent(sender)
    assert "Alder" in reply.body and not reply.media_urls


def test_an_unreachable_handset_gets_the_words_once_more(twilio, sender):
    twilio.text(sender, "help?")
    (first,) = twilio.wait_for(sender)
    twilio.report(first, "undelivered", "sent", "undelivered", error_code=30003)
    assert [message.body for message in twilio.wait_for(sender, 2)] == [first.body] * 2


def test_a_spent_budget_still_tells_of_a_close_fire(stack, twilio, new_sender, runtime):
    stack.serve_fires([perimeter("Alder", -121.3, 47.5)])
    close, far = new_sender(), new_sender()
    budget_usd = stack.settings.daily_sms_usd
    spend.add(runtime.redis, "sms", budget_usd)
    try:
        twilio.text(close, ASKED)
        twilio.text(far, "fires near 47.1, -121.3")
        replies = [ended_turn(runtime, sender).reply for sender in (close, far)]
    finally:
        spend.add(runtime.redis, "sms", -budget_usd)
    assert "Alder" in replies[0].body and replies[0].map_id is None
    assert "daily limit" in replies[1].body and "NOT an all-clear" in replies[1].body
