"""How much went wrong, and mostly why, from one stored dataset of log lines."""

import json

import numpy as np
import pandas as pd

from trailtext.errors import BadInput
from trailtext.queries.logs import Cause, CountLogs, LogCauses, LogCount, TopLogCauses
from trailtext.sources.log import Logs
from trailtext_workers.context import Context
from trailtext_workers.datasets.inputs import Dataset, read

_COLUMNS = ["time", "level", "message", "job"]
_LEVELS = {"error": ["error", "critical"], "warning": ["warning"]}
_VARYING = r"[0-9a-f]{8}-[0-9a-f-]{27}|\w*\d[\w.,]*"
"""IDs, counts and durations."""
_TELLING = r"(HTTP|code) (\d+)"
"""Numbers that are the cause itself."""
_LONGEST_MESSAGE = 160
_BRIEF_BYTES = 1900


def count(query: CountLogs, context: Context) -> LogCount:
    logs = _logs(context, query.dataset_id)
    errors = _at(logs, "error")
    return LogCount(
        minutes=logs.layer.details.minutes,
        lines=len(logs.rows),
        errors=len(errors),
        failures=errors["job"].nunique() + int(errors["job"].isna().sum()),
        warnings=int(logs.rows["level"].isin(_LEVELS["warning"]).sum()),
        missing=logs.layer.missing,
    )


def top_causes(query: TopLogCauses, context: Context) -> LogCauses:
    """A job's first line says what went wrong. Its later ones only follow, so count under it."""
    logs = _logs(context, query.dataset_id)
    lines = _at(logs, query.level).sort_values("time", kind="stable")
    jobs = lines["job"].factorize()[0]
    is_first = (jobs < 0) | ~pd.Series(jobs).duplicated().to_numpy()
    sizes = np.where(jobs < 0, 1, np.bincount(jobs + 1)[jobs + 1])
    failures = lines[is_first].assign(lines=sizes[is_first])
    causes = failures.groupby(_likeness(failures["message"].fillna("")), sort=False).agg(
        message=("message", "last"),
        lines=("lines", "sum"),
        failures=("lines", "size"),
        last_at=("time", "last"),
    )
    causes = causes.sort_values(["failures", "lines"], ascending=False, kind="stable")
    top = causes.head(query.limit)
    top = top.assign(message=top["message"].fillna("").str[:_LONGEST_MESSAGE])
    shown = [Cause.model_validate(row) for row in top.to_dict("records")]
    while True:
        found = LogCauses(
            level=query.level,
            causes=shown,
            other_causes=len(causes) - len(shown),
            other_lines=len(lines) - sum(cause.lines for cause in shown),
            missing=logs.layer.missing,
        )
        if len(json.dumps(found.brief())) <= _BRIEF_BYTES:
            return found
        shown.pop()


def _likeness(messages: pd.Series) -> np.ndarray:
    """The same number for messages that differ only in what varies."""
    codes, distinct = messages.factorize()
    texts = pd.Series(distinct, dtype="str")
    # A telling number is written back as it was, and anything else that varies as nothing.
    patterns = texts.str.replace(f"{_TELLING}|{_VARYING}", r"\1\2", regex=True)
    return np.asarray(patterns.factorize()[0][codes])


def _logs(context: Context, reference: str) -> Dataset:
    dataset = read(context, reference)
    if not set(_COLUMNS) <= set(dataset.rows):
        raise BadInput(f"{dataset.layer.id} is not a dataset of logs. Call {Logs.tool} first.")
    return dataset


def _at(logs: Dataset, level: str) -> pd.DataFrame:
    return logs.rows.loc[logs.rows["level"].isin(_LEVELS[level]), _COLUMNS]
