from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families

from trailtext.channels import outbox
from trailtext.errors import NotFound
from trailtext.monitoring.metrics import exposition
from trailtext.records.base import now
from trailtext.records.message import Message
from trailtext.records.turn import Reply, Transcript, Turn, Usage, Verdict
from trailtext.runtime import Runtime
from trailtext.stores import tallies
from trailtext.stores.commands import execute


@pytest.fixture
def reading(settings):
    """Reads through connections of its own, as another process would."""
    other = Runtime.open(settings)

    def reading(name, **labels):
        families = text_string_to_metric_families(exposition(other).decode())
        samples = (sample for family in families for sample in family.samples)
        (value,) = (s.value for s in samples if (s.name, s.labels) == (f"trailtext_{name}", labels))
        return value

    yield reading
    other.close()


def test_turns_fill_cumulative_buckets_and_count_tokens_and_rejections(runtime, reading):
    assert reading("reply_check_failures_total") == 0
    for seconds, passed in [(0.3, True), (2, True), (999, False)]:
        at = now()
        turn = Turn(
            id="t",
            text="",
            address="x",
            created_at=at - timedelta(seconds=seconds),
            finished_at=at,
            transcript=Transcript(model="m", messages=[]),
            usage=Usage(output_tokens=7, usd=0.25),
            reply=Reply(body="", author="model", verdict=Verdict(passed=passed)),
        )
        execute(runtime.redis, tallies.turn_ended(turn))
    bounds = ("0.25", "0.5", "2.0", "300.0", "+Inf")
    assert [reading("turn_seconds_bucket", author="model", le=b) for b in bounds] == [0, 1, 2, 2, 3]
    assert reading("turn_seconds_sum", author="model") == pytest.approx(1001.3)
    assert reading("turns_total", author="model") == 3
    assert reading("model_tokens_total", kind="output") == 21
    assert reading("model_usd_total") == 0.75
    assert reading("reply_check_failures_total") == 1


def test_a_repeated_delivery_report_counts_once(runtime, reading):
    runtime.tables.messages.put(Message(id="m", address="x", expires_at=now()))
    for _ in range(3):
        outbox.record(runtime, "m", "failed", error_code=30034)
    assert reading("deliveries_total", state="failed", code="30034") == 1
    assert reading("incident", key="deliveries:30034") == 1


def test_jobs_count_by_outcome_and_queues_by_depth(runtime, reading):
    def fail(_):
        raise NotFound("No such place.")

    first, second = (runtime.jobs.submit("retrieve") for _ in range(2))
    assert reading("queue_depth", queue="fetch") == 2
    runtime.jobs.run(first.id, lambda _: None)
    runtime.jobs.run(second.id, fail)
    for outcome in ("done", "not_found"):
        assert reading("jobs_total", kind="retrieve", outcome=outcome) == 1
    assert reading("job_seconds_count", kind="retrieve") == 2
