"""Times reading a text: python -m benchmarks.reading

That is the cues and the classifier, and then `find_places` in a warm worker, with made-up fires and
orders: the grammar, the gazetteer and the choice among namesakes. A missed target exits with 1.
"""

import contextlib
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.standins.anthropic import Anthropic
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.twilio import Twilio
from tests.workers.places.conftest import give_up_on
from tests.workers.places.scene import found_in, set_scene
from tests.workers.places.test_find_places import TEXTS
from trailtext.errors import Pending
from trailtext.reading.classifier import Classifier
from trailtext.reading.inbound import read_text
from trailtext.runtime import Runtime
from trailtext_workers.context import Context
from trailtext_workers.feeds import gnis, lands
from trailtext_workers.places.gazetteer import towns_in

MEDIAN_MS, HOSTILE_MS = 15, 100
LENGTH = 1600
ROUNDS = 3


def hostile_texts() -> dict[str, str]:
    dice = random.Random(14)

    def jumble(parts: list[str], joint: str = " ") -> str:
        return joint.join(dice.choices(parts, k=LENGTH))[:LENGTH]

    towns = ["springfield", "franklin", "clinton", "washington", "salem", "fairview", "madison"]
    return {
        "namesakes": jumble([f"near {town}" for town in towns]),
        "namesakes in a row": jumble(towns),
        "many towns": jumble([town.name for town in towns_in((-125, 25, -66, 49))[:3000]], ", "),
        "routes": jumble(towns, " to "),
        "on a trail": "pct " + jumble([f"near {town}" for town in towns]),
        "made-up words": jumble(["".join(dice.choices("aeioustrln", k=8)) for _ in range(200)]),
        "parts of names": jumble(["mount", "lake", "north", "san", "creek", "park", "fire", "the"]),
        "miles": jumble([f"mile {dice.randint(1, 2600)}" for _ in range(99)]),
        "numbers": jumble(["47.1234", "-121.5", "12", "98068", "N", "W", "10T"]),
        "addresses": jumble(["12 elm", "e", "st", "412", "north"]),
        "states": jumble(["wa", "or", "in", "ca", "montana", "texas", ","]),
        "letters": jumble(list("abcdefghijklmnopqrstuvwxyz")),
        "alarms": jumble(["fire", "is", "not", "we", "are", "help", "no", "cant", "the", "."]),
        "requests": jumble(["what", "wind", "is", "send", "where did", "tell me if", "road"]),
        "one word": "a" * LENGTH,
        "marks": jumble(list("é🔥.,-'/ 1°"), ""),
    }


def cpu_ms(context: Context, classifier: Classifier, text: str) -> float:
    """The middle of three readings, after one that loads whatever the text is first to need."""
    times = []
    for _ in range(ROUNDS + 1):
        started = time.process_time()
        classifier.refine(read_text(text))
        with contextlib.suppress(Pending):
            found_in(context, text)
        times.append((time.process_time() - started) * 1000)
    return statistics.median(times[1:])


def main() -> int:
    with (
        tempfile.TemporaryDirectory() as folder,
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
        Service(Path(folder), mirror, anthropic, twilio) as service,
    ):
        context = Context.open(Runtime.open(service.settings))
        set_scene(context, mirror)
        give_up_on(context, gnis.GNIS, *lands.FEEDS)
        classifier = Classifier(download=True)
        median = statistics.median(cpu_ms(context, classifier, text) for text in TEXTS)
        hostile = {
            name: cpu_ms(context, classifier, text) for name, text in hostile_texts().items()
        }
    print(f"Median of {len(TEXTS)} texts: {median:.1f} ms of CPU (target {MEDIAN_MS})")
    for name, spent in hostile.items():
        print(f"{LENGTH:,} characters of {name}: {spent:.0f} ms (target {HOSTILE_MS})")
    return int(median > MEDIAN_MS or max(hostile.values()) > HOSTILE_MS)


if __name__ == "__main__":
    sys.exit(main())
