"""Who may call the admin API."""

import secrets
from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from trailtext_api.services import Using

_bearer = HTTPBearer(auto_error=False, description="TRAILTEXT_ADMIN_TOKEN")


async def require_admin(
    services: Using, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> None:
    token = services.settings.secret("admin_token")
    if given is None or not secrets.compare_digest(given.credentials.encode(), token.encode()):
        message = "Send the admin token as `Authorization: Bearer TOKEN`."
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
