"""Admin routes for watches. Only its owner's own text can start one."""

import re
from typing import Self

from fastapi import APIRouter
from pydantic import Field

from trailtext.errors import Conflict
from trailtext.records.base import Value
from trailtext.records.watch import Watch, WatchState
from trailtext.runtime import Runtime
from trailtext.stores.table import Page
from trailtext.stores.watches import cut_short
from trailtext_api.routes.lists import Paging
from trailtext_api.routes.views import viewed
from trailtext_api.services import Using

router = APIRouter(prefix="/watches", tags=["watches"])


class WatchView(Watch):
    address: str | None
    """Its owner's number."""

    @classmethod
    def of(cls, runtime: Runtime, watch: Watch) -> Self:
        owner = runtime.tables.conversations.get(watch.scope)
        return cls(**dict(watch), address=owner.address if owner else None)


class WatchSearch(Value):
    text: str = Field("", max_length=300)
    """Part of the place's name, or some of the digits of the owner's number."""
    state: WatchState | None = None


@router.get("")
def watches(
    services: Using, page: Paging, scope: str | None = None, state: WatchState | None = None
) -> Page[WatchView]:
    """Those that have ended stay until retention ends."""
    found = services.runtime.tables.watches.page(page.limit, page.cursor, scope=scope, state=state)
    return viewed(services.runtime, found, WatchView.of)


@router.post("/search")
def search_watches(given: WatchSearch, services: Using, page: Paging) -> Page[WatchView]:
    """The words go in the body, as proxies log URLs."""
    runtime, words = services.runtime, given.text.casefold().split()
    digits = re.sub(r"[\s().+-]", "", given.text)

    def fits(watch: Watch) -> bool:
        if all(word in watch.place.name.casefold() for word in words):
            return True
        return digits.isdecimal() and digits in (WatchView.of(runtime, watch).address or "")

    found = runtime.tables.watches.page(page.limit, page.cursor, fits, state=given.state)
    return viewed(runtime, found, WatchView.of)


@router.delete("/{watch_id}", status_code=204)
def stop_watch(watch_id: str, services: Using) -> None:
    """End a watch now. The next sweep tells its owner, as it does when one expires."""
    watch = services.runtime.tables.watches.require(watch_id)
    if not watch.is_live:
        raise Conflict("That watch has already ended.")
    cut_short(services.runtime.tables, watch)
