"""The operator's closures, from the admin API to a tool's result."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

NEXT_YEAR = f"{date.today().year + 1}-09-30"  # noqa: DTZ011
BY_MILES = {"name": "Bridge out", "trail": "PCT", "fromMile": 900, "toMile": 912}


def test_a_closure_by_miles_is_measured_until_it_is_deleted(stack, admin):
    made = admin.post("/admin/closures", json=BY_MILES | {"endsAt": NEXT_YEAR, "issuer": "NPS"})
    assert made.status_code == 201, made.text
    closure = made.json()
    try:
        ends_at = datetime.fromisoformat(closure["endsAt"])
        local = ends_at.astimezone(ZoneInfo("America/Los_Angeles"))
        assert f"{local:%F %R}" == f"{NEXT_YEAR} 23:59"
        assert closure["id"] in [
            item["id"] for item in admin.get("/admin/closures").json()["items"]
        ]
        stack.tool("retrieve_closure_layer", "closed", location="PCT mile 890-930")
        (nearest,) = stack.tool("measure_proximity", "closed")["nearest"]
        assert (nearest["name"], nearest["issuer"]) == ("Bridge out", "NPS")
        assert nearest["crossesMiles"] == pytest.approx([900, 912], abs=0.11)
    finally:
        assert admin.delete(f"/admin/closures/{closure['id']}").status_code == 204
    assert admin.delete(f"/admin/closures/{closure['id']}").status_code == 404
    after = stack.tool("retrieve_closure_layer", "reopened", location="PCT mile 890-930")
    assert after["status"] == "not_covered"


def test_a_refused_closure_says_why_and_changes_nothing(admin):
    point = {"type": "Point", "coordinates": [-121.4, 47.4]}
    before = admin.get("/admin/closures").json()
    for change, reason in [
        ({"endsAt": "2020-01-01"}, "already passed"),
        ({"endsAt": f"{NEXT_YEAR}T10:00"}, "with an offset"),
        ({"endsAt": None}, "endsAt"),
        ({"toMile": None}, "either trail"),
        ({"shape": point}, "either trail"),
        ({"toMile": 9000}, "runs from mile"),
    ]:
        refused = admin.post("/admin/closures", json=BY_MILES | {"endsAt": NEXT_YEAR} | change)
        assert (refused.status_code, reason in refused.text) == (422, True), refused.text
    assert admin.get("/admin/closures").json() == before
