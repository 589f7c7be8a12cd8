"""Admin routes for watches. Only its owner's own text can start one."""

from fastapi import APIRouter

from trailtext.errors import Conflict
from trailtext.records.watch import Watch, WatchState
from trailtext.stores.table import Page
from trailtext.stores.watches import cut_short
from trailtext_api.routes.lists import Paging
from trailtext_api.services import Using

router = APIRouter(prefix="/watches", tags=["watches"])


@router.get("")
def watches(
    services: Using, page: Paging, scope: str | None = None, state: WatchState | None = None
) -> Page[Watch]:
    """Those that have ended stay until retention ends."""
    return services.runtime.tables.watches.page(page.limit, page.cursor, scope=scope, state=state)


@router.delete("/{watch_id}", status_code=204)
def stop_watch(watch_id: str, services: Using) -> None:
    """End a watch now. The next sweep tells its owner, as it does when one expires."""
    watch = services.runtime.tables.watches.require(watch_id)
    if not watch.is_live:
        raise Conflict("That watch has already ended.")
    cut_short(services.runtime.tables, watch)
