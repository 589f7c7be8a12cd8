"""Finding, blocking and erasing a person. A number goes in the body, as proxies log URLs."""

from typing import Self

import structlog
from fastapi import APIRouter
from pydantic import ConfigDict, Field, model_validator

from trailtext.erasure import erase
from trailtext.records.base import Value
from trailtext.runtime import Runtime
from trailtext.stores.senders import Standing, bare_number, normal_address
from trailtext.stores.table import Page
from trailtext.stores.watches import end_watches
from trailtext_api.routes.lists import Paging
from trailtext_api.routes.views import Person
from trailtext_api.services import Using

router = APIRouter(prefix="/people", tags=["people"])

_CHANNELS = ("", "whatsapp:", "operator:", "operator:whatsapp:")

log = structlog.get_logger()


class Who(Value):
    """Give `number` or `conversationId`."""

    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"number": "+12025550142"}]}
    )

    number: str | None = Field(None, max_length=60)
    conversation_id: str | None = Field(None, max_length=120)

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.number is None) == (self.conversation_id is None):
            raise ValueError("Give either number or conversationId.")
        return self


class Sender(Value):
    conversation_id: str
    address: str | None
    """None if they have no conversation: a block keeps only a keyed hash of the number."""
    standing: Standing | None


class Erased(Value):
    conversation_ids: list[str]
    """Those that held anything. Empty if nothing was known of the person."""


class FoundPeople(Page[Person]):
    number: str | None
    """As it was understood."""
    standing: Standing | None
    """The number's, which is known even if it has no conversation."""


@router.post("/find")
def find(who: Who, services: Using) -> FoundPeople:
    """A number's conversations: by SMS, by WhatsApp and as operator."""
    runtime = services.runtime
    conversations = runtime.tables.conversations.many(_all_scopes(runtime, who))
    number = _number(runtime, who)
    return FoundPeople(
        items=[Person.of(runtime, conversation) for conversation in conversations],
        number=number,
        standing=runtime.senders.standing(_scope(runtime, who), number),
    )


@router.post("/block")
def block(who: Who, services: Using) -> Sender:
    """Send this number nothing more on any channel, even in an emergency, and end its watches."""
    runtime = services.runtime
    scope, number = _scope(runtime, who), _number(runtime, who)
    runtime.senders.mark(runtime.senders.scope(number) if number else scope, "blocked")
    for each in _all_scopes(runtime, who):
        end_watches(runtime.tables, each, "blocked")
    log.info("sender blocked")
    return _sender(runtime, scope, number)


@router.post("/unblock")
def unblock(who: Who, services: Using) -> Sender:
    """Lift a block. An opt-out stays: only the sender can undo that, by texting START."""
    runtime = services.runtime
    scope, number = _scope(runtime, who), _number(runtime, who)
    for each in _all_scopes(runtime, who):
        runtime.senders.unmark(each, "blocked")
    log.info("sender unblocked")
    return _sender(runtime, scope, number)


@router.get("/blocked")
def blocked(services: Using, page: Paging) -> Page[Sender]:
    """Blocked senders, in the order of their IDs."""
    runtime = services.runtime
    scopes = [scope for scope in runtime.senders.marked("blocked") if scope > (page.cursor or "")]
    senders = [_sender(runtime, scope) for scope in scopes[: page.limit]]
    if nameless := [sender for sender in senders if sender.address is None]:
        # They may be known on another channel.
        known = [bare_number(c.address) for c in runtime.tables.conversations.scan() if c.address]
        numbers = dict(zip(runtime.senders.scopes(known), known, strict=True))
        for sender in nameless:
            sender.address = numbers.get(sender.conversation_id)
    return Page(
        items=senders, next_cursor=scopes[page.limit - 1] if len(scopes) > page.limit else None
    )


@router.post("/erase")
def erase_person(who: Who, services: Using) -> Erased:
    """Delete a person's texts, positions, layers, maps and watches. A block or opt-out stays."""
    runtime = services.runtime
    scopes = _all_scopes(runtime, who)
    held = [s for s in scopes if any(table.count(scope=s) for table in runtime.tables)]
    erase(runtime, *scopes)
    log.info("sender erased", conversations=len(held))
    return Erased(conversation_ids=held)


def _scope(runtime: Runtime, who: Who) -> str:
    if who.number is not None:
        return runtime.senders.scope(normal_address(who.number, "number"))
    scope = who.conversation_id or ""
    # Taking any ID on trust would let `system` name the feeds, trails and closures.
    return (
        scope if runtime.senders.standing(scope) else runtime.tables.conversations.require(scope).id
    )


def _number(runtime: Runtime, who: Who) -> str | None:
    address = normal_address(who.number, "number") if who.number else None
    address = address or _sender(runtime, _scope(runtime, who)).address
    return bare_number(address) if address else None


def _all_scopes(runtime: Runtime, who: Who) -> list[str]:
    scope, number = _scope(runtime, who), _number(runtime, who)
    forms = [f"{channel}{number}" for channel in _CHANNELS] if number else []
    return list(dict.fromkeys([scope, *runtime.senders.scopes(forms)]))


def _sender(runtime: Runtime, scope: str, number: str | None = None) -> Sender:
    found = runtime.tables.conversations.get(scope)
    return Sender(
        conversation_id=scope,
        address=found.address if found else None,
        standing=runtime.senders.standing(scope, number),
    )
