"""`/mcp`: who may call it, and whose stack each request uses."""

import asyncio
import hashlib
import hmac
import importlib
import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from trailtext.settings import Settings
from trailtext_api.services import Using

router = APIRouter()

_bearer = HTTPBearer(auto_error=False, description="TRAILTEXT_MCP_TOKEN")


@router.api_route("/mcp", methods=["GET", "POST", "DELETE"], include_in_schema=False)
async def serve(
    services: Using,
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
    client: Annotated[str, Query(max_length=100)] = "",
    mcp_session_id: Annotated[str, Header(max_length=100)] = "",
) -> Response:
    """A session's ID alone names its stack, so any process can answer, even after a restart."""
    token = _accepted(services.settings, given)
    owner = f"client {client}" if client else mcp_session_id and f"session {mcp_session_id}"
    scope = _scope(services.settings, token, owner) if owner else None
    # The SDK is slow to import, and most processes never see an MCP request.
    exchange = await asyncio.to_thread(importlib.import_module, "trailtext_api.mcp_exchange")
    response: Response = exchange.McpResponse(services, scope)
    return response


def _accepted(settings: Settings, given: HTTPAuthorizationCredentials | None) -> str:
    listed = settings.mcp_token.get_secret_value().split(",") if settings.mcp_token else []
    for token in filter(None, map(str.strip, listed)):
        if given and secrets.compare_digest(given.credentials.encode(), token.encode()):
            return token
    message = "Send one of the tokens in TRAILTEXT_MCP_TOKEN as `Authorization: Bearer TOKEN`."
    raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _scope(settings: Settings, token: str, owner: str) -> str:
    key = settings.secret("secret_key").encode()
    return f"mcp-{hmac.new(key, f'{token},{owner}'.encode(), hashlib.sha256).hexdigest()[:24]}"
