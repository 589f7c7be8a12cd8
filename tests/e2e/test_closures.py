"""The operator's closures, from the admin API to a tool's result."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.standins.waiting import wait_for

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


def test_a_refused_closure_names_the_field_in_plain_words_and_changes_nothing(admin):
    point = {"type": "Point", "coordinates": [-121.4, 47.4]}
    before = admin.get("/admin/closures").json()
    for change, field, reason in [
        ({"endsAt": "2020-01-01"}, "endsAt", "That has already passed."),
        ({"endsAt": f"{NEXT_YEAR}T10:00"}, "endsAt", "Give a date"),
        ({"endsAt": "2031-02-30"}, "endsAt", "Give a date"),
        ({"name": " "}, "name", "This cannot be blank."),
        ({"trail": ""}, "trail", "This cannot be blank."),
        ({"trail": "PTC"}, "trail", "No trail is called 'PTC'. Use one of: PCT"),
        ({"toMile": None}, "toMile", "This is needed."),
        ({"toMile": 900}, "toMile", "The two miles must differ."),
        ({"toMile": 9000}, "toMile", "PCT runs from mile"),
        ({"fromMile": -1}, "fromMile", "Use 0 or more."),
        ({"shape": point}, "shape", "Give either"),
    ]:
        refused = admin.post("/admin/closures", json=BY_MILES | {"endsAt": NEXT_YEAR} | change)
        assert refused.status_code == 422, refused.text
        assert refused.json()["error"]["fields"][field].startswith(reason), refused.text
    assert admin.post("/admin/closures", json=BY_MILES).status_code == 422
    assert admin.get("/admin/closures").json() == before


def test_a_closure_is_previewed_and_edited_and_watchers_hear_only_of_new_ground(
    stack, admin, twilio, sender
):
    def preview(editing=None, **changes):
        route = "/admin/closures/preview"
        return admin.post(route, params={"editing": editing}, json=given | changes).json()

    def alerts():
        return [sent.body for sent in twilio.sent(sender) if "CLOSED" in sent.body]

    given = BY_MILES | {"fromMile": 1120, "toMile": 1124, "endsAt": None}
    twilio.text(sender, "WATCH PCT mile 1120")
    twilio.wait_for(sender)
    closure = admin.post("/admin/closures", json=given).json()
    route = f"/admin/closures/{closure['id']}"
    try:
        assert "1120-1124" in wait_for(alerts)[0] and "until" not in alerts()[0]
        assert "already closes the same ground" in preview()["warnings"][0]
        mistyped = preview(closure["id"], fromMile=2420, toMile=244)
        assert ["2,176 miles" in mistyped["warnings"][0], len(mistyped["warnings"])] == [True, 2]
        assert mistyped["watchers"] >= 1 and admin.get(mistyped["mapUrl"]).ok

        assert admin.put(route, json=given | {"name": "Bridge gone"}).json()["id"] == closure["id"]
        stack.tool("retrieve_closure_layer", "edited", location="PCT mile 1110-1130")
        (nearest,) = stack.tool("measure_proximity", "edited")["nearest"]
        assert nearest["name"] == "Bridge gone" and "until" not in nearest
        admin.put(route, json=given | {"toMile": 1129})
        wait_for(lambda: "1120-1129" in alerts()[-1], what="the longer closure")
        assert len(alerts()) == 2
    finally:
        twilio.text(sender, "STOP")
        assert admin.delete(route).status_code == 204
    assert admin.put(route, json=given).status_code == 404
