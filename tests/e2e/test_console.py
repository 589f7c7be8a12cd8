"""The console, in real Chromium. Set CONSOLE_SCREENSHOTS to a folder to keep each screen."""

import json
import os
import re
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from tests.standins.anthropic import call, use
from tests.standins.arcgis import perimeter, serve_fires
from tests.standins.waiting import wait_for
from tests.workers.trails.routes import gpx, north, track
from trailtext.records.base import now

playwright = pytest.importorskip("playwright.sync_api", reason="the maplibre extra has Playwright")
expect = playwright.expect

HOSTILE = '<img src=x onerror="alert(1)"><b id="injected">hi</b>'
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if (path := next(found, None)) is None:
        pytest.skip("there is no Chromium on PATH")
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def blank(browser, stack, settings):
    """A tab in which any script error, policy breach, outside request or leak fails the test."""
    faults, urls = [], []
    with browser.new_context(base_url=stack.url, viewport=LAPTOP) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: urls.append(request.url))
        yield page
    assert faults == []
    assert all(url.removeprefix("blob:").startswith(stack.url) for url in urls)
    assert not any(settings.secret("admin_token") in url or "55501" in url for url in urls)


@pytest.fixture
def page(blank, settings):
    blank.goto("/")
    sign_in(blank, settings.secret("admin_token"))
    return blank


def sign_in(page, token):
    page.get_by_label("Admin token").fill(token)
    press(page, "Sign in")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def confirm(page, name, within=None):
    press(within or page, name)
    press(page.get_by_role("dialog"), name)


def go(page, section):
    page.get_by_role("navigation").get_by_role("link", name=section).click()
    expect(page.get_by_role("heading", name=section, level=1)).to_be_visible()


def fill(page, typed):
    for label, value in typed.items():
        page.get_by_label(label, exact=True).fill(value)


def expect_fault(page, label, words):
    field = page.get_by_label(label, exact=True)
    expect(field).to_have_attribute("aria-invalid", "true")
    expect(field.locator("..").get_by_role("alert")).to_contain_text(words)


def row(page, words):
    return page.get_by_role("row").filter(has_text=words)


def fits(page, name):
    """The screen has loaded, and is no wider than a phone or a laptop."""
    expect(page.locator(".loading")).to_have_count(0)
    assert page.get_by_role("button", name="Try again").count() == 0, name
    before = page.viewport_size
    for size in (PHONE, LAPTOP):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0, name
        if folder := os.environ.get("CONSOLE_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{size['width']}.png", full_page=True)
    page.set_viewport_size(before)


def test_signing_in_accepting_a_doubted_feed_and_losing_the_service(blank, stack, settings, mirror):
    page = blank
    assert "default-src 'none'" in stack.admin.get("/console").headers["Content-Security-Policy"]
    page.goto("/docs")
    page.get_by_text("GET /admin/turns/{turn_id}", exact=True).click()
    expect(page.get_by_text("All that was done for one text.")).to_be_visible()

    fires = [perimeter(f"Fire {n}", -120 + n / 5, 45) for n in range(23)]
    stack.serve_fires(fires)
    for listed in (fires[:-1], [*fires[:2], perimeter("Swapped", 45, -120)]):
        serve_fires(mirror, listed)
        stack.refresh("wfigs-perimeters")
    page.clock.install()
    page.goto("/")
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_have_text("That is not the admin token.")
    fits(page, "sign-in")
    sign_in(page, settings.secret("admin_token"))
    feed = row(page, "wfigs-perimeters")
    for words in ("doubted", "1 no longer listed", "1 with no usable shape"):
        expect(feed).to_contain_text(words)
    fits(page, "status")
    confirm(page, "Accept", feed)
    expect(feed).not_to_contain_text("no longer listed")
    expect(feed.locator(".badge")).to_have_text("fresh")

    # It goes on updating while a control has the focus, and owns up when it cannot.
    refresh = feed.get_by_role("button", name="Refresh")
    refresh.focus()
    shown = page.locator(".tiles").element_handle()
    page.clock.fast_forward(11_000)
    shown.wait_for_element_state("hidden")
    expect(refresh).to_be_focused()
    frozen = []
    page.route("**/admin/overview", lambda route: frozen.append(route))
    page.clock.fast_forward(45_000)
    expect(page.get_by_text("This page is out of date.")).to_be_visible()
    expect(page.locator(".heading")).to_contain_text(re.compile(r"Updated [45]\d s ago"))
    fits(page, "status-frozen")
    for route in frozen:
        route.abort()

    page.context.set_offline(True)
    go(page, "Jobs")
    expect(page.locator(".callout")).to_contain_text("did not answer")
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.get_by_role("table")).to_be_visible()
    press(page, "Sign out")
    expect(page.get_by_label("Admin token")).to_be_visible()
    assert page.evaluate("sessionStorage.length + localStorage.length") == 0


def test_a_chat_on_a_phone_is_traced_and_then_erased(page, stack, anthropic, sender):
    stack.serve_fires([perimeter("Alder", -121.3, 47.5)])
    draft = "{contained_means} {no_such_thing} You will be fine tonight."
    anthropic.script(
        use(
            call("retrieve_wildfire_layer", location="47.4, -121.4"),
            call("generate_map"),
            call("send_reply", text=draft),
        )
    )
    page.set_viewport_size(PHONE)
    go(page, "Chat")
    page.get_by_label("From").fill(sender)
    page.get_by_label("Operator tools").check()
    page.get_by_label("Your text").fill("map of fires near 47.4, -121.4")
    press(page, "Send")
    expect(page.get_by_role("log")).to_contain_text("Alder")
    picture = page.get_by_role("log").get_by_role("img")
    expect(picture).to_have_js_property("naturalWidth", 1024)
    expect(picture).to_be_in_viewport(ratio=0.95)
    expect(page.locator(".calls")).to_contain_text("retrieve_wildfire_layer")
    map_path = picture.get_attribute("src")
    assert "no-store" in stack.admin.get(map_path).headers["Cache-Control"]
    fits(page, "chat")

    page.get_by_role("link", name="Trace").click()
    expect(page.get_by_text(draft, exact=True)).to_be_visible()
    expect(row(page, "Alder").first).to_contain_text("added")
    expect(row(page, "Contained").first).to_contain_text("cited")
    expect(row(page, "You will be fine")).to_contain_text("dropped")
    expect(row(page, "{no_such_thing}")).to_contain_text("Nothing has that name.")
    with page.expect_download() as download:
        press(row(page, "wildfires-0"), "GeoJSON")
    assert download.value.suggested_filename == "wildfires-0.geojson"
    assert json.loads(Path(download.value.path()).read_text())["features"]
    trace = stack.admin.get(f"/admin/turns/{page.url.rpartition('/')[2]}").json()
    assert trace["operator"]
    fits(page, "trace")
    page.get_by_role("link", name="Filter these in Jobs").click()
    expect(page.get_by_label("Turn ID")).to_have_value(trace["id"])
    expect(page.locator("tbody tr")).to_have_count(len(trace["jobs"]))
    for job in trace["jobs"]:
        assert page.locator(f'table a[href="{stack.flower_url}/task/{job["id"]}"]').count() == 1
    fits(page, "jobs")

    go(page, "Chat")
    expect(picture).to_be_visible()
    go(page, "Conversations")
    page.get_by_role("link", name=sender).click()
    confirm(page, "Erase")
    expect(page.get_by_role("heading", name="Conversations")).to_be_visible()
    with page.expect_response(f"**/admin/turns/{trace['id']}"):
        go(page, "Chat")
    expect(page.get_by_text("Try one of these")).to_be_visible()
    assert "Alder" not in page.content() and page.get_by_label("From").input_value() != sender
    assert stack.admin.get(map_path).status_code == 404


def test_texts_are_reviewed_and_their_senders_resent_to_blocked_and_erased(
    page, twilio, sender, new_sender, runtime
):
    scope, hurt = runtime.senders.scope(sender), new_sender()
    rambling = f"{HOSTILE} " + "what is the best recipe for banana bread\n" * 35
    twilio.text(sender, rambling)
    twilio.text(hurt, "SOS trapped by fire")
    twilio.wait_for(hurt)
    twilio.report(twilio.wait_for(sender)[0], "undelivered", error_code=30004)

    go(page, "Review")
    cards = page.locator("section")
    expect(row(cards.filter(has_text="Emergencies").first, hurt)).to_contain_text("trapped")
    puzzle = row(page, sender)
    expect(puzzle).to_contain_text("not delivered")
    assert puzzle.bounding_box()["height"] < 200
    fits(page, "review")
    press(puzzle, "Mark reviewed")
    expect(puzzle).to_have_count(0)

    go(page, "Deliveries")
    expect(row(page, sender)).to_contain_text("blocks messages from your number")
    press(row(page, sender), "Send again")
    twilio.wait_for(sender, 2)
    expect(row(page, sender)).to_contain_text("Sent again:")
    expect(row(page, sender).get_by_role("button", name="Send again")).to_have_count(0)
    fits(page, "deliveries")

    go(page, "Conversations")
    expect(row(page, hurt).locator(".badge.bad")).to_have_text("emergency")
    found = page.locator("[aria-live]")
    fill(page, {"Phone number": "202 555 0177"})
    press(page, "Find")
    press(found, "Block")
    expect(page.get_by_role("dialog")).to_contain_text("+12025550177")
    press(page.get_by_role("dialog"), "Cancel")
    fill(page, {"Phone number": sender})
    expect(found).to_be_empty()
    press(page, "Find")
    expect(found).to_contain_text(sender)
    fits(page, "conversations")
    found.get_by_role("link", name=sender).click()
    press(page.locator("td").first, "Show all")
    expect(page.locator(".quoted").first).to_have_text(rambling)
    assert page.locator("#injected").count() == 0
    press(page, "Show less")
    press(page, "Erase")
    expect(page.get_by_role("dialog")).to_contain_text(sender)
    fits(page, "conversation")
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.go_forward()
    confirm(page, "Block")
    expect(page.get_by_text("Standing")).to_be_visible()
    assert runtime.senders.standing(scope) == "blocked"
    confirm(page, "Erase")
    fill(page, {"Phone number": sender})
    assert runtime.tables.conversations.get(scope) is None
    press(page, "Find")
    press(found, "Unblock")
    expect(found.get_by_role("button", name="Block", exact=True)).to_be_visible()
    assert runtime.senders.standing(scope) is None


def test_a_trail_and_a_closure_on_it_are_seen_on_a_map_before_they_are_saved(page, runtime):
    def expect_map(name):
        expect(page.locator(".preview img")).to_have_js_property("naturalWidth", 1024)
        fits(page, name)

    def upload(content):
        file = {"name": "ridge.gpx", "mimeType": "application/gpx+xml", "buffer": content}
        page.get_by_label("Route file").set_input_files(file)
        press(page, "Preview")

    go(page, "Trails")
    upload(gpx(track("Ridge", north(0, 20)))[:-9])
    expect_fault(page, "Route file", "cut off")
    fill(page, {"Name (optional)": "Larch Ridge Trail", "Other names (optional)": "LRT, larch"})
    upload(gpx(track("Ridge", north(0, 20))))
    expect(page.locator(".preview")).to_contain_text("0 to 13.82")
    expect_map("trails")
    assert runtime.tables.trails.get("own-larch-ridge-trail") is None
    press(page, "Save trail")
    expect(row(page, "Larch Ridge Trail")).to_contain_text("LRT, larch")

    go(page, "Closures")
    yesterday, soon = (f"{now() + timedelta(days=days):%F}" for days in (-2, 9))
    fill(page, {"Name": HOSTILE, "From mile": "9", "To mile": "4", "Last day closed": yesterday})
    press(page, "Preview")
    expect_fault(page, "Trail", "This is needed.")
    fill(page, {"Trail": "LRT"})
    press(page, "Preview")
    expect_fault(page, "Last day closed", "That has already passed.")
    fits(page, "closures-fault")
    fill(page, {"Last day closed": soon})
    press(page, "Preview")
    expect_map("closures")
    press(page, "Save closure")
    expect(page.get_by_role("dialog")).to_contain_text("Larch Ridge Trail, miles 4 to 9")
    assert HOSTILE not in [closure.name for closure in runtime.tables.closures.scan()]
    press(page.get_by_role("dialog"), "Save closure")

    closure = row(page, HOSTILE)
    press(closure, "Edit")
    expect(page.get_by_label("Last day closed")).to_have_value(soon)
    page.get_by_label("Until further notice").check()
    fill(page, {"To mile": "11"})
    press(page, "Preview")
    press(page, "Save closure")
    expect(closure).to_contain_text(re.compile("miles 4 to 11.*Until further notice"))
    fits(page, "closures-saved")
    confirm(page, "End now", closure)
    expect(closure).to_have_count(0)
    go(page, "Trails")
    confirm(page, "Remove", row(page, "Larch Ridge Trail"))
    expect(row(page, "Larch Ridge Trail")).to_have_count(0)


def test_a_notice_whose_answer_is_lost_is_known_to_have_gone(page, twilio, sender, runtime):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    twilio.text(sender, "WATCH Moab, UT")
    twilio.wait_for(sender)
    go(page, "Notices")
    fill(page, {"Place": "Moab, UT", "Message": "Much too long. " * 12})
    press(page, "Preview")
    expect_fault(page, "For satellite messengers", "takes 1 to 160 characters")
    for words in ("A first draft.", "The river road is shut."):
        fill(page, {"Message": words})
        expect(page.get_by_role("button", name="Send to")).to_have_count(0)
        press(page, "Preview")
        expect(page.locator(".bubble")).to_have_text(words)
    assert not any(words in sent.body for sent in twilio.sent(sender))
    page.route("**/send", lose_the_answer)
    confirm(page, "Send to 1 person")
    expect(page.get_by_text("The notice may have gone")).to_be_visible()
    wait_for(lambda: any(words in sent.body for sent in twilio.sent(sender)), what="the notice")
    press(page, "Preview")
    expect(page.get_by_text("This notice already went to 1 person")).to_be_visible()
    expect(page.get_by_text("Nothing has been sent")).to_have_count(0)
    fits(page, "notices")

    go(page, "Watches")
    with page.expect_response(lambda response: sender in (response.request.post_data or "")):
        fill(page, {"Place or phone number": sender})
    expect(page.locator("tbody tr")).to_have_count(1)
    fits(page, "watches")
    confirm(page, "End now", row(page, sender))
    scope = runtime.senders.scope(sender)
    wait_for(lambda: not any(watch.is_live for watch in runtime.tables.watches.scan(scope=scope)))
