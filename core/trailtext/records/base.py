"""What every record has in common."""

from datetime import UTC, datetime

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

FORMAT_VERSION = 1
SYSTEM_SCOPE = "system"


def now() -> datetime:
    return datetime.now(UTC)


class Value(BaseModel):
    """snake_case in Python, camelCase in JSON."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        populate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
    )


class Record(Value):
    """A row of a `Table`."""

    format_version: int = FORMAT_VERSION
    id: str
    scope: str = SYSTEM_SCOPE
    """Whose it is: a conversation's ID, or `system`. Erasing a scope erases its records."""
    created_at: AwareDatetime = Field(default_factory=now)

    @property
    def key(self) -> str:
        """What the table files it under."""
        return self.id

    @property
    def sorted_at(self) -> datetime:
        """The time by which it is listed and expired."""
        return self.created_at
