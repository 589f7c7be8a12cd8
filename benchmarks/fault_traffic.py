"""The texts of a fault run, and the model that answers them."""

import contextlib
import itertools
import math
import random
import threading
import time
from collections.abc import Callable, Sequence

import urllib3

from benchmarks.fault_audit import FIRE, Text
from tests.standins.anthropic import call, say, step, tool_results, use, user_text
from tests.standins.arcgis import perimeter

PLACE = "47.4284, -121.4137"
_MAP_SHARE = 0.25
_REPEAT_SHARE = 0.1
_BURST = 3
"""A sender's texts come up to this many at a time, so that there is an order to get wrong."""
# 555-0100 to 555-0199 are fictional in every area code.
_SENDER_AREAS, _PROBE_AREAS, _SERVICE_AREAS = range(601, 700), range(801, 900), range(202, 300)


def _number(areas: range, index: int) -> str:
    return f"+1{areas[index // 100]}55501{index % 100:02}"


def _respond(request):
    if step(request):
        nearest = tool_results(request)[1].get("nearest")
        return say(f"{nearest[0]['name']} Fire is {nearest[0]['miles']}mi away." if nearest else "")
    calls = [call("retrieve_wildfire_layer", location=PLACE), call("measure_proximity")]
    return use(*calls, *([call("generate_map")] if "map of fires" in user_text(request) else []))


class Traffic:
    """Stands where Twilio would, with a retry policy that outlasts any fault."""

    def __init__(self, service, webhooks: Sequence[str], patience_s: float) -> None:
        self.accepted: list[Text] = []
        self.refused = 0
        self._twilio = service.twilio
        self._webhooks = webhooks
        self._patience_s = patience_s
        self._probes = itertools.count()
        self._threads: list[threading.Thread] = []
        self._stopping = threading.Event()
        service.serve_fires([perimeter(FIRE, -121.3, 47.5)])
        service.anthropic.respond = _respond
        # So that blows often land while the model is thinking, or while a send is unconfirmed.
        service.anthropic.delay_s = service.twilio.delay_s = 0.2
        service.twilio.statuses = ("delivered", "sent")

    def start(self, texts: int, senders: int, per_s: float, rng: random.Random) -> None:
        for index in range(senders):
            count = len(range(index, texts, senders))
            times: list[float] = []
            while len(times) < count:
                times += [rng.uniform(0, texts / per_s)] * rng.randint(1, _BURST)
            arguments = _number(_SENDER_AREAS, index), sorted(times[:count]), rng.random()
            self._threads.append(threading.Thread(target=self._text, args=arguments, daemon=True))
        for thread in self._threads:
            thread.start()

    def is_flowing(self) -> bool:
        return any(thread.is_alive() for thread in self._threads)

    def stop(self) -> None:
        self._stopping.set()

    def await_answers(self, texts: Sequence[Text]) -> float:
        """The time by which each has its words. Infinite if one never does."""
        owed = {(text.sender, text.to) for text in texts}
        return self.until(lambda: owed <= {(m.to, m.sender) for m in self._twilio.sent() if m.body})

    def probe(self, webhooks: Sequence[str], has_ended: Callable[[Text], bool]) -> float:
        """The time by which a new text gets the fire's name and a map, and so uses every part."""
        deadline = time.monotonic() + self._patience_s
        while time.monotonic() < deadline:
            text = Text(_number(_PROBE_AREAS, next(self._probes)), _number(_SERVICE_AREAS, 0), True)
            if self._post(self._form(text), webhooks):
                ended_at = self.until(lambda text=text: has_ended(text))
                sent = self._twilio.sent(text.sender)
                if len(sent) > 1 and FIRE in sent[0].body:
                    return ended_at
        return math.inf

    def until(self, check: Callable[[], object]) -> float:
        deadline = time.monotonic() + self._patience_s
        while not check():
            if time.monotonic() > deadline:
                return math.inf
            time.sleep(0.1)
        return time.monotonic()

    def _text(self, sender: str, times: list[float], seed: float) -> None:
        rng, started = random.Random(seed), time.monotonic()
        for index, at in enumerate(times):
            if self._stopping.wait(started + at - time.monotonic()):
                return
            text = Text(sender, _number(_SERVICE_AREAS, index), rng.random() < _MAP_SHARE)
            form, webhooks = self._form(text), rng.sample(self._webhooks, len(self._webhooks))
            if not self._post(form, webhooks):
                self.refused += len(times) - index
                return
            self.accepted.append(text)
            if rng.random() < _REPEAT_SHARE:
                self._post(form, webhooks[::-1])

    def _form(self, text: Text) -> dict[str, str]:
        body = f"{'map of ' if text.wants_map else ''}fires near {PLACE}"
        return self._twilio.inbound(text.sender, body, to=text.to)

    def _post(self, form: dict[str, str], webhooks: Sequence[str]) -> bool:
        """Each API in turn, as behind a proxy, until one accepts it."""
        deadline = time.monotonic() + self._patience_s
        public = self._twilio.webhook_url
        for webhook in itertools.cycle(webhooks):
            with contextlib.suppress(urllib3.exceptions.HTTPError):
                if self._twilio.post(webhook, form, self._twilio.sign(public, form)).status == 200:
                    return True
            if self._stopping.wait(0.25) or time.monotonic() > deadline:
                break
        return False
