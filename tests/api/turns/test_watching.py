"""Which texts are about watches, and that whatever a watch says fits its reader."""

import itertools
import re
from datetime import UTC, date, datetime, timedelta

import pytest

from trailtext.queries.hazard import Hazard
from trailtext.queries.watches import Started, Watching
from trailtext.records.place import Place, Stretch
from trailtext.records.watch import Watch
from trailtext.wording import watches as wording
from trailtext.wording.lines import Line, Rank, fit
from trailtext.wording.voice import Voice
from trailtext_api.planner.request import gist_of, read
from trailtext_api.turns import watching

NOW = datetime(2031, 8, 14, 19, 42, tzinfo=UTC)
INTENTS = {
    "stop": (watching.STOP, watching.STOP_WORDS),
    "list": (watching.LIST, watching.LIST),
    "start": (watching.START, watching.START_WORDS),
}


@pytest.mark.parametrize(
    ("text", "intent", "place"),
    [
        ("WATCH", "start", None),
        ("watch etna until Aug 20", "start", "etna"),
        ("Watch Bend, OR for 3 days", "start", "bend, or"),
        ("watch the next 50 miles ahead of me", "start", None),
        ("can you keep an eye on stehekin", "start", "stehekin"),
        ("let me know if a fire gets closer to idyllwild", "start", "idyllwild"),
        ("txt me if any fire starts near pct 1500-1700 thru sunday", "start", "pct 1500-1700"),
        ("avísame si hay incendios cerca de Julian hasta el domingo", "start", "julian"),
        ("vigila idyllwild", "start", "idyllwild"),
        ("UNWATCH", "stop", None),
        ("unwatch all", "stop", None),
        ("Unwatch Etna.", "stop", "etna"),
        ("stop watching wrightwood", "stop", "wrightwood"),
        ("please cancel my alerts", "stop", None),
        ("deja de vigilar julian", "stop", "julian"),
        ("watches", "list", None),
        ("what are you watching?", "list", None),
        ("mis alertas", "list", None),
        ("any fire weather watch near bend", None, None),
        ("watch out for anything near etna?", None, None),
        ("tell me if there are fires near etna", None, None),
        ("tell me about the alder fire", None, None),
        ("any alerts near etna", None, None),
    ],
)
def test_a_text_is_read_as_the_right_request(text, intent, place):
    found = next((name for name, (cue, _) in INTENTS.items() if cue.search(gist_of(text))), None)
    assert found == intent
    if intent:
        places = read(text, date(2031, 8, 14), INTENTS[intent][1]).places
        assert [phrase.text for phrase in places[:1]] == [place] * bool(place)


def watch_on(name, stretch=None):
    place = Place(
        name=name,
        kind="trail" if stretch else "point",
        lat=48,
        lon=-120,
        bbox=(-120, 48, -120, 48),
        timezone="America/Anchorage",
        stretch=stretch,
    )
    ends_at, ahead = NOW + timedelta(days=12), stretch and 100
    return Watch(
        id=name, place=place, codes=[], radius_miles=100, ends_at=ends_at, ahead_miles=ahead
    )


TRAIL = Stretch(trail_id="t", trail_name="Continental Divide Trail", from_mile=2400, to_mile=2500)
WATCHES = [
    watch_on("Lake of the Woods Summer Home Tract and Recreation Area, OR"),
    watch_on("Continental Divide Trail mile 2400.5-2500.5", TRAIL),
    watch_on("48.3093, -120.6565"),
]
FIRE = Hazard(
    id="1",
    name="North Fork Little Butte Creek",
    kind="wildfire",
    miles=0.8,
    direction="NW",
    new=True,
    unmapped=True,
    observed_at=NOW - timedelta(hours=20),
)


@pytest.mark.parametrize(("watch", "language"), list(itertools.product(WATCHES, ["en", "es"])))
def test_at_its_longest_every_message_fits_a_messenger_with_its_facts_whole(watch, language):
    voice, stamp = Voice(NOW, language, terse=True), [Line(Rank.SAMPLE, ["SAMPLE:"], "always")]
    found = Started(watch=watch, daily_alerts=12, fire_count=3, nearest=FIRE, sees_orders=False)
    items = [wording.Item(FIRE, watch.place, 9)] * 3
    facts = {
        fit(stamp + wording.started(found, voice), 160, satellite=True): (
            r"100mi.*26.*11:42am AKDT.* 12 alert.*UNWATCH"
        ),
        fit(
            wording.watching(Watching(watches=WATCHES, ended=[watch]), voice), 160, satellite=True
        ): ("3 places|3 lugares|Tract; Continental.*2500; 48.3093,-120.6565"),
        wording.alert(items, 9, voice, sample=True)[
            0
        ]: r"^SAMPLE.*11:42am.*0\.8mi (al )?N[WO].*\+8",
        wording.alert(items, 3, voice, sample=False, quiet_until=NOW)[0]: r"0\.8mi.*urgent",
        wording.expired([watch], voice, sample=True): "WATCH",
        wording.blind([watch], {"order"}, NOW - timedelta(hours=20), voice, sample=True): (
            "NOT an all-clear|NO significa sin peligro"
        ),
    }
    for body, pattern in facts.items():
        assert len(body) <= 160 and body.isascii() and re.search(pattern, body), body
        assert not re.search(r"\b(?:STOP|CANCEL|END|QUIT)\b", body)
