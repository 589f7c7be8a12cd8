"""The real stack wired to the stand-ins, for end-to-end tests and benchmarks."""

import contextlib

import psutil
import requests
from redis import RedisError

from tests.standins.arcgis import perimeter, serve_fires, serve_pct
from tests.standins.tiles import serve_tiles
from tests.standins.waiting import wait_for
from trailtext.runtime import open_redis
from trailtext.settings_files import PREFIXES
from trailtext.stores import heartbeats
from trailtext_cli.sample.feeds import quiet_feeds
from trailtext_cli.stack.environment import ambient, variables
from trailtext_cli.stack.launcher import Stack

FIRE_FEEDS = ("wfigs-perimeters", "wfigs-incidents")


class Admin(requests.Session):
    """`admin.get("/admin/layers")`: a plain `requests` session with the address and the token."""

    def __init__(self, url, token):
        super().__init__()
        self.url = url
        self.trust_env = False
        self.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, url, **options):
        options.setdefault("timeout", 90)
        return super().request(method, self.url + url if url.startswith("/") else url, **options)


class Role:
    """One queue's worker, or the scheduler, among the children of a `workers` process."""

    def __init__(self, stack, role, parent):
        self._stack, self._role, self._parent = stack, role, parent
        self._process = None

    @property
    def pid(self):
        """None from its death until the next has announced itself."""
        with contextlib.suppress(RedisError, psutil.Error):
            if not self._is_alive():
                self._process = None
                with open_redis(self._stack.settings) as redis:
                    names = heartbeats.alive(redis, self._role)
                pids = {int(name.partition("@")[0]) for name in names}
                children = psutil.Process(self._stack.processes[self._parent].pid).children()
                self._process = next((child for child in children if child.pid in pids), None)
            return self._process.pid if self._is_alive() else None
        return None

    def signal_group(self, number):
        head = psutil.Process(wait_for(lambda: self.pid))
        for process in (head, *head.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    def _is_alive(self):
        process = self._process
        return process and process.is_running() and process.status() != psutil.STATUS_ZOMBIE


class Service(Stack):
    """A `Stack` that also takes `settings={field: value}`.

    Snapshots refresh only when asked, and the limits on spending and rate are out of the way.
    """

    def __init__(self, data_dir, mirror, anthropic, twilio, *, settings=None, **options):
        chosen = {
            "feed_mirror": mirror.url,
            "feed_refresh_s": 3000,
            "feed_timeout_s": 3,
            "watch_interval_s": 1,
            "sender_hourly_limit": 1000,
            "admin_requests_per_s": 10_000,
            "daily_model_usd": 1e6,
            "daily_sms_usd": 1e6,
        }
        env = anthropic.env | twilio.env | variables(**chosen | (settings or {}))
        super().__init__(data_dir, inherit=ambient(without=PREFIXES), env=env, **options)
        self.mirror, self.anthropic, self.twilio = mirror, anthropic, twilio
        self._changed = set()
        twilio.webhook_url = f"{self.url}/sms"
        self._serve_defaults()

    def start(self):
        super().start()
        self.admin = Admin(self.url, self.settings.secret("admin_token"))
        self._cleanup.callback(self.admin.close)

    def __enter__(self):
        """Also waits for the first snapshots, so that no test sees their requests."""
        super().__enter__()
        try:
            wait_for(self._has_snapshots, 120, "the first snapshots")
        except BaseException:
            self.stop()
            raise
        return self

    def role(self, name, parent="workers"):
        return Role(self, name, parent)

    def ask(self, sender, text, **fields):
        """Text through the admin API: `{"turnId", "replies", "calls"}`."""
        return self._post("/admin/messages", json={"from": sender, "text": text, **fields})

    def tool(self, name, scope, /, **arguments):
        """Run one tool and return what the model would see."""
        return self._post(f"/admin/tools/{name}", params={"scope": scope}, json=arguments)

    def refresh(self, *feeds):
        """Have these snapshots read their feeds now. Returns the responses, failures included."""
        self._changed.update(feeds)
        return [self.admin.post(f"/admin/feeds/{name}/refresh") for name in feeds]

    def accept(self, *feeds):
        """As `refresh`, and then as the operator would to drop whatever has left these feeds."""

        def settled(name, response):
            feed = response.json()
            keeps_rows = feed.get("doubt") or feed.get("unlistedCount")
            return self.admin.post(f"/admin/feeds/{name}/accept") if keeps_rows else response

        return list(map(settled, feeds, self.refresh(*feeds)))

    def wait_for_sweep(self):
        """Until a sweep has run from start to end."""
        seen = set()

        def has_run():
            seen.add(self.admin.get("/readyz").json()["lastSweepAt"])
            return len(seen) > 2

        wait_for(has_run, 60, "a watch sweep")

    def serve_fires(self, perimeters=(), incidents=None, **options):
        serve_fires(self.mirror, perimeters, incidents, **options)
        self._follow(*FIRE_FEEDS)

    def serve_pct(self, *, recorded):
        serve_pct(self.mirror, recorded=recorded)
        self._follow("pct")

    def reset(self):
        for stand_in in (self.mirror, self.anthropic, self.twilio):
            stand_in.reset()
        self._serve_defaults()
        self.wait_ready()
        self._follow(*self._changed)
        self._changed.clear()
        self.mirror.requests.clear()

    def _serve_defaults(self):
        for url, handler in quiet_feeds().items():
            self.mirror.serve(url, handler)
        # A nation with no fire at all would count as a fault of the feed.
        serve_fires(self.mirror, [perimeter("Far Away", -81.5, 27.5, state="FL")])
        serve_pct(self.mirror)
        self.tiles = serve_tiles(self.mirror)

    def _has_snapshots(self):
        feeds = self.admin.get("/admin/feeds").json()["items"]
        return feeds and all(f.get("fetchedAt") or f.get("error") for f in feeds if f["scheduled"])

    def _follow(self, *feeds):
        for response in self.accept(*feeds):
            assert response.ok and not response.json().get("error"), response.text

    def _post(self, path, **options):
        response = self.admin.post(path, **options)
        assert response.status_code == 200, response.text
        return response.json()
