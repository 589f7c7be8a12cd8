"""Admin routes that make the service do something."""

import asyncio
import functools
import uuid
from typing import Annotated

from fastapi import APIRouter, Body, Query
from pydantic import AliasChoices, ConfigDict, Field

from trailtext.channels.admin import Returned
from trailtext.errors import NotFound, Unavailable
from trailtext.records.base import Value
from trailtext.records.turn import Call, Turn
from trailtext.stores.senders import normal_address
from trailtext.types import Json
from trailtext_api.replies.annotations import with_wordings
from trailtext_api.services import Using
from trailtext_api.tools.caller import Caller, open_conversation

router = APIRouter(tags=["actions"])

ANSWER_WAIT_S = 150


class Text(Value):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"from": "+12025550199", "text": "fires near Bend?"}]}
    )

    sender: str = Field(
        "+12025550199",
        max_length=60,
        validation_alias=AliasChoices("from", "sender"),
    )
    text: str = Field(max_length=1600, validation_alias=AliasChoices("text", "body"))
    operator: bool = False
    """Also offer the operator's tools, in a conversation apart from that number's own."""


class Answer(Value):
    turn_id: str
    conversation_id: str
    replies: list[Returned]
    """The words, then the map if there is one. Empty if the text gets no answer."""
    calls: list[Call]


@router.post("/messages")
async def text_the_service(given: Text, services: Using) -> Answer:
    """Text the service as a sender, through the same inbox. Replies are returned, not sent."""
    address = normal_address(given.sender)
    scope = services.runtime.senders.scope(f"operator:{address}" if given.operator else address)
    sent = Turn(
        id=str(uuid.uuid4()), scope=scope, text=given.text, address=address, operator=given.operator
    )
    turn = await services.turns.wait(
        sent.id, ANSWER_WAIT_S, functools.partial(services.intake.accept, sent)
    )
    if turn is None:
        raise Unavailable(f"No answer came. See /admin/turns/{sent.id}.")
    replies = await asyncio.to_thread(services.admin_provider.collect, scope, turn.id)
    calls = turn.calls
    if (more := turn.question_turn_id) and (
        question := await services.turns.wait(more, ANSWER_WAIT_S)
    ):
        replies += await asyncio.to_thread(services.admin_provider.collect, scope, more)
        calls = question.calls
    return Answer(turn_id=turn.id, conversation_id=scope, replies=replies, calls=calls)


@router.get("/tools")
async def list_tools(services: Using) -> list[Json]:
    """Each tool as the model is told of it, the operator's included."""
    return services.toolbox.definitions(operator=True)


@router.post("/tools/{name}")
async def run_tool(
    name: str,
    services: Using,
    arguments: Annotated[Json | None, Body()] = None,
    scope: Annotated[str, Query(pattern=r"^[A-Za-z0-9_.:@+-]{1,100}$")] = "default",
) -> Json:
    """Run one tool, and answer with what the model would see, and each statement's wording.

    A scope has its own stack.
    """
    if all(tool["name"] != name for tool in services.toolbox.definitions(operator=True)):
        raise NotFound("There is no such tool. GET /admin/tools lists them.")
    # The prefix keeps these apart from senders' scopes.
    caller = Caller(f"admin-{scope}", operator=True)
    reader = await asyncio.to_thread(open_conversation, services.runtime, caller.scope)
    call = Call(id=str(uuid.uuid4()), name=name, arguments=arguments or {})
    await services.toolbox.run(caller, [call])
    return await with_wordings(services.runtime, reader, call)
