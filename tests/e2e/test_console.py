"""The console, in real Chromium."""

import json
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from tests.standins.anthropic import say
from tests.standins.arcgis import perimeter
from tests.standins.waiting import wait_for
from trailtext.records.base import now

playwright = pytest.importorskip("playwright.sync_api", reason="the maplibre extra has Playwright")
expect = playwright.expect

HOSTILE = '<img src=x onerror="alert(1)"><b id="injected">hi</b>'
SECTIONS = (
    "Status",
    "Chat",
    "Conversations",
    "Deliveries",
    "Jobs",
    "Watches",
    "Closures",
    "Notices",
)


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
    with browser.new_context(base_url=stack.url) as context:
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


def test_the_console_needs_the_token_and_the_reference_does_not(blank, admin, settings):
    assert "default-src 'none'" in admin.get("/console").headers["Content-Security-Policy"]
    blank.goto("/docs")
    blank.get_by_text("GET /admin/turns/{turn_id}", exact=True).click()
    expect(blank.get_by_text("All that was done for one text.")).to_be_visible()
    blank.goto("/")
    sign_in(blank, "wrong")
    expect(blank.get_by_role("alert")).to_have_text("That is not the admin token.")
    sign_in(blank, settings.secret("admin_token"))
    expect(blank.get_by_role("row").filter(has_text="wfigs-perimeters")).to_contain_text("fresh")
    press(blank, "Sign out")
    expect(blank.get_by_label("Admin token")).to_be_visible()
    assert blank.evaluate("sessionStorage.length + localStorage.length") == 0


def test_the_chat_shows_the_map_and_calls_and_every_view_fits_a_phone(page, stack, sender):
    def overflow():
        expect(page.locator(".loading")).to_have_count(0)
        return page.evaluate("document.documentElement.scrollWidth - innerWidth")

    stack.serve_fires([perimeter("Alder", -121.3, 47.5)])
    page.set_viewport_size({"width": 360, "height": 740})
    go(page, "Chat")
    page.get_by_label("From").fill(sender)
    page.get_by_label("Operator tools").check()
    page.get_by_label("Your text").fill("map of fires near 47.4, -121.4")
    press(page, "Send")
    expect(page.get_by_role("log")).to_contain_text("Alder")
    expect(page.locator(".map img")).to_have_js_property("naturalWidth", 1024)
    expect(page.locator(".calls")).to_contain_text("retrieve_wildfire_layer")

    page.get_by_role("link", name="Trace").click()
    with page.expect_download() as download:
        press(page.get_by_role("row").filter(has_text="wildfires-0"), "GeoJSON")
    assert json.loads(Path(download.value.path()).read_text())["features"]
    trace = stack.admin.get(f"/admin/turns/{page.url.rpartition('/')[2]}").json()
    assert trace["operator"]
    for job in trace["jobs"]:
        assert page.locator(f'table a[href="{stack.flower_url}/task/{job["id"]}"]').count() == 1
    assert overflow() <= 0
    for section in SECTIONS:
        go(page, section)
        assert overflow() <= 0, section
        assert page.get_by_role("button", name="Try again").count() == 0


def test_a_senders_text_stays_text_and_they_can_be_resent_to_blocked_and_erased(
    page, twilio, anthropic, sender, runtime
):
    scope = runtime.senders.scope(sender)
    anthropic.script(say("I can look up wildfires. Send me a place."))
    twilio.text(sender, HOSTILE)
    twilio.report(twilio.wait_for(sender)[0], "undelivered", error_code=30003)
    go(page, "Deliveries")
    row = page.get_by_role("row").filter(has_text=sender)
    expect(row).to_contain_text("out of range")
    press(row, "Send again")
    twilio.wait_for(sender, 2)

    go(page, "Conversations")
    page.get_by_label("Phone number").fill(sender)
    press(page, "Find")
    page.locator("[aria-live]").get_by_role("link", name=sender).click()
    page.get_by_role("link", name="Trace").click()
    expect(page.locator(".bubble.theirs")).to_have_text(HOSTILE)
    page.go_back()
    expect(page.locator(".quoted").first).to_have_text(HOSTILE)
    assert page.locator("#injected").count() == 0
    confirm(page, "Block")
    expect(page.get_by_role("button", name="Unblock")).to_be_visible()
    assert runtime.senders.standing(scope) == "blocked"
    press(page, "Erase")
    press(page.get_by_role("dialog"), "Cancel")
    assert runtime.tables.conversations.get(scope)
    confirm(page, "Erase")
    wait_for(lambda: runtime.tables.conversations.get(scope) is None)


def test_a_closure_is_added_and_ended_and_a_refusal_keeps_the_form(page, runtime):
    go(page, "Closures")
    typed = {"Name": HOSTILE, "Trail": "PCT", "From mile": "700", "To mile": "700"}
    for label, value in (typed | {"Last day closed": f"{now() + timedelta(days=9):%F}"}).items():
        page.get_by_label(label, exact=True).fill(value)
    press(page, "Add closure")
    expect(page.locator("form.fields [role=alert]")).to_contain_text("must differ")
    page.get_by_label("To mile").fill("712")
    press(page, "Add closure")
    row = page.get_by_role("row").filter(has_text=HOSTILE)
    expect(row).to_contain_text("miles 700 to 712")
    confirm(page, "End now", row)
    expect(row).to_have_count(0)
    assert HOSTILE not in [closure.name for closure in runtime.tables.closures.scan()]


def test_a_notice_is_previewed_then_sent_and_a_watch_is_ended(page, twilio, sender, runtime):
    twilio.text(sender, "WATCH Moab, UT")
    twilio.wait_for(sender)
    go(page, "Notices")
    page.get_by_label("Place").fill("Moab, UT")
    for words in ("A first draft.", "The river road is shut."):
        page.get_by_label("Message", exact=True).fill(words)
        expect(page.get_by_role("button", name="Send to")).to_have_count(0)
        press(page, "Preview")
        expect(page.locator(".bubble")).to_have_text(words)
    assert not any(words in sent.body for sent in twilio.sent(sender))
    confirm(page, "Send to 1 person")
    wait_for(lambda: any(words in sent.body for sent in twilio.sent(sender)), what="the notice")

    go(page, "Watches")
    confirm(page, "End now", page.get_by_role("row").filter(has_text="Moab"))
    scope = runtime.senders.scope(sender)
    wait_for(lambda: not any(watch.is_live for watch in runtime.tables.watches.scan(scope=scope)))


def test_a_view_that_cannot_load_says_so_and_can_try_again(page):
    go(page, "Chat")
    page.context.set_offline(True)
    go(page, "Jobs")
    expect(page.locator(".callout")).to_contain_text("did not answer")
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.get_by_role("table")).to_be_visible()
