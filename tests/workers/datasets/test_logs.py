from datetime import timedelta

import pandas as pd
import pytest

from trailtext.errors import BadInput
from trailtext.records.base import now
from trailtext.stores import log_lines
from trailtext.stores.log_lines import LogLines
from trailtext_api.tools.results import fit


def line(event, level="error", minutes_ago=1, **fields):
    when = (now() - timedelta(minutes=minutes_ago)).isoformat()
    return {"time": when, "level": level, "process": "fetch", "event": event, **fields}


def test_similar_messages_are_one_cause_and_a_jobs_lines_are_one_failure(shelf, runtime):
    lines = [line("job done", "info"), line("slow", "warning"), line("old", minutes_ago=61)]
    for job in range(4):
        why = f"The feed sent {job * 700} of its 3,012 records."
        lines.append(line("feed failed", job=f"j{job}", feed="pct", reason=why, minutes_ago=2))
        lines.append(line("job failed", job=f"j{job}", kind="refresh"))
    lines += [line("model failed", reason=f"HTTP {status}") for status in (529, 529, 401)]
    LogLines(runtime.redis, 86400).add(lines)
    assert shelf.run("retrieve_logs")[0]["rowCount"] == 13

    counted = shelf.ask("count_logs")
    assert (counted.errors, counted.failures, counted.warnings) == (11, 7, 1)
    found = shelf.ask("top_log_causes", limit=2)
    assert [(cause.message, cause.failures, cause.lines) for cause in found.causes] == [
        ("feed failed (pct): The feed sent 2100 of its 3,012 records.", 4, 8),
        ("model failed: HTTP 529", 2, 2),
    ]
    assert (found.other_causes, found.other_lines) == (1, 1)


def test_causes_that_do_not_fit_are_still_counted(shelf, runtime):
    LogLines(runtime.redis, 86400).add([line(letter * 150) for letter in "ghijklmnopqrstuvwxyz"])
    shelf.run("retrieve_logs")
    brief = shelf.ask("top_log_causes", limit=20).brief()
    assert fit(brief) == brief
    assert 0 < brief["otherLines"] == 20 - len(brief["causes"])


def test_a_quiet_hour_has_no_causes(shelf):
    shelf.run("retrieve_logs")
    assert shelf.ask("count_logs").errors == 0
    assert shelf.ask("top_log_causes").brief() == {"causes": []}


def test_routine_lines_push_out_no_error_and_their_loss_is_told(shelf, runtime, monkeypatch):
    monkeypatch.setattr(log_lines, "MOST_LINES", 100)
    LogLines(runtime.redis, 86400).add([line("broke"), *[line("done", "info")] * 1000])
    receipt, _ = shelf.run("retrieve_logs")
    assert receipt["rowCount"] < 400
    assert receipt["couldNotCheck"] == ["the oldest routine lines"]
    assert shelf.ask("count_logs").errors == 1


def test_another_dataset_is_not_counted_as_logs(shelf):
    with pytest.raises(BadInput, match="not a dataset of logs"):
        shelf.ask("count_logs", datasetId=shelf.put("notes", pd.DataFrame({"level": ["error"]})))
