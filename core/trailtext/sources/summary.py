"""A dataset filtered, grouped and ranked."""

import re
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from trailtext.arguments import Arguments, Names
from trailtext.datasets import ANY_CASE, LAST, ONE_OR_MANY, Column, DatasetId
from trailtext.locales import words
from trailtext.sources.base import Source
from trailtext.style import Words

Test: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">=", "in", "contains", "missing", "present"]
Statistic: TypeAlias = Literal["count", "distinct", "sum", "mean", "median", "min", "max"]
Period: TypeAlias = Literal["minute", "hour", "day", "week", "month"]
Scalar: TypeAlias = bool | int | float | str

_SPELLINGS = {
    "=": "== eq equals is",
    "!=": "<> ne neq not",
    "<": "lt",
    "<=": "le lte",
    ">": "gt",
    ">=": "ge gte",
    "missing": "null isnull is_null",
    "present": "notnull not_null exists",
    "mean": "avg average",
    "distinct": "nunique unique count_distinct",
}
_MEANT = {spelling: word for word, others in _SPELLINGS.items() for spelling in others.split()}


def _respelt(given: Any) -> Any:
    word = str(given).strip().lower()
    return _MEANT.get(word, word)


class Condition(Arguments):
    column: Column = Field(validation_alias=AliasChoices("column", "field"))
    op: Annotated[Test, BeforeValidator(_respelt)] = Field(
        "=", validation_alias=AliasChoices("op", "operator")
    )
    value: Scalar | Annotated[list[Scalar], Field(max_length=1000)] | None = None

    @model_validator(mode="after")
    def _has_its_value(self) -> Self:
        if self.value is None and self.op not in ("missing", "present"):
            raise ValueError("give a value, or use the op missing or present")
        if isinstance(self.value, list) and self.op not in ("=", "!=", "in"):
            raise ValueError("a list of values goes with in or !=")
        return self


class Measure(Arguments):
    op: Annotated[Statistic, BeforeValidator(_respelt)] = Field(
        validation_alias=AliasChoices("op", "fn", "function")
    )
    column: Column = Field(validation_alias=AliasChoices("column", "field"))


def _conditions(given: list[Any]) -> list[Any]:
    """`{"level": "error"}` and `"kw >= 50"` are conditions too."""
    conditions = []
    for item in given:
        if isinstance(item, dict) and not item.keys() & {"column", "field"}:
            conditions += [{"column": name, "value": value} for name, value in item.items()]
        elif isinstance(item, str) and len(parts := re.split("([<>=!]+)", item, maxsplit=1)) == 3:
            column, op, value = (part.strip(" '\"") for part in parts)
            conditions.append({"column": column, "op": op, "value": value})
        else:
            conditions.append(item)
    return conditions


def _measures(given: list[Any]) -> list[Any]:
    """Rows are always counted, so asking for that adds nothing."""
    plain = ("count", {"op": "count"}, {"op": "count", "column": "*"})
    return [item for item in given if item not in plain]


class Summary(Source):
    """Filter, group and rank a dataset or layer, as a new dataset, and read its first rows.

    With groupBy, every or measures, each row is a group with its count. Otherwise the rows keep
    their geometry, and generate_map draws them.
    """

    tool = "summarize_dataset"
    name = "summary"
    role = "data"
    title: ClassVar[Words] = words("layer.summary")
    waits = True

    dataset_id: DatasetId = LAST
    where: Annotated[list[Condition], BeforeValidator(_conditions), ONE_OR_MANY] | None = Field(
        None, max_length=20, validation_alias=AliasChoices("where", "filter", "filters")
    )
    """All must hold. Text is compared in any case."""
    group_by: Names | None = None
    every: Annotated[Period, ANY_CASE] | None = None
    """Group by time."""
    time_column: Column | None = None
    measures: Annotated[list[Measure], BeforeValidator(_measures), ONE_OR_MANY] | None = Field(
        None, max_length=20, validation_alias=AliasChoices("measures", "metrics", "aggregations")
    )
    """Each makes a column OP_COLUMN."""
    sort_by: Names | None = Field(None, validation_alias=AliasChoices("sortBy", "orderBy", "sort"))
    """Columns. "-count" puts the largest first."""
    one_per: Column | None = None
    """Keep only the first row for each value of this column."""
    limit: int | None = Field(None, ge=1, validation_alias=AliasChoices("limit", "top"))
    columns: Names | None = None
    """Keep only these."""
