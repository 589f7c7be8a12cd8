"""One page in headless Chromium, kept warm, that can reach nothing but what we hand it."""

import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from playwright.sync_api import Error, Page, Route, sync_playwright

from trailtext.errors import Misconfigured, Unavailable
from trailtext.settings import Settings

ORIGIN = "http://map.invalid/"

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
_PATIENCE_S = 150


class Browser:
    def __init__(
        self, settings: Settings, scripts: Sequence[Path], files: Callable[[str], bytes | None]
    ) -> None:
        """`files` answers the page's requests, by their path under `ORIGIN`."""
        self._settings = settings
        self._scripts = scripts
        self._files = files
        # Playwright belongs to the thread that started it, and runs an event loop there.
        self._thread = ThreadPoolExecutor(1, "browser")
        self._open = ExitStack()
        self._page: Page | None = None

    def call(self, function: str, argument: object) -> Any:
        """Call one of the scripts' functions, starting the browser again if it has died."""
        try:
            return self._thread.submit(self._call, function, argument).result(_PATIENCE_S)
        except (Error, TimeoutError) as error:
            raise Unavailable("The browser could not draw the map.") from error

    def close(self) -> None:
        self._thread.submit(self._stop).result(_PATIENCE_S)

    def _call(self, function: str, argument: object) -> Any:
        script = f"argument => {function}(argument)"
        if self._page:
            with suppress(Error):
                return self._page.evaluate(script, argument)
        self._stop()
        self._page = self._start()
        return self._page.evaluate(script, argument)

    def _start(self) -> Page:
        names = [str(self._settings.chromium)] if self._settings.chromium else _NAMES
        program = next(filter(None, map(shutil.which, names)), None)
        if program is None:
            raise Misconfigured(
                f"The MapLibre renderer needs Chromium: install it, or set "
                f"{self._settings.variable('chromium')} to where it is."
            )
        playwright = self._open.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=program, args=_SOFTWARE_GL)
        self._open.callback(browser.close)
        page = browser.new_page()
        page.route("**/*", self._answer)
        page.goto(ORIGIN)
        for script in self._scripts:
            page.add_script_tag(path=script)
        return page

    def _stop(self) -> None:
        self._page = None
        with suppress(Error):
            self._open.close()

    def _answer(self, route: Route) -> None:
        url = route.request.url
        if url == ORIGIN:
            route.fulfill(body="<!doctype html><body>", content_type="text/html")
        elif url.startswith(ORIGIN) and (body := self._files(url.removeprefix(ORIGIN))):
            route.fulfill(body=body)
        else:
            route.fulfill(status=404)
