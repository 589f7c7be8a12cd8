"""Official emergency messages. Replies are made up unless they are read from the samples."""

import re
from datetime import UTC, datetime, timedelta

import orjson
import pytest

from tests.shared import shared
from tests.standins import hazards as h
from tests.standins.arcgis import perimeter, serve_fires
from tests.standins.messages import SENDER, cap_alert, relayed, serve_ipaws
from trailtext.errors import Unavailable
from trailtext.hazards.message import concern
from trailtext.records.base import now
from trailtext_cli.sample.officials import IPAWS_URL
from trailtext_workers import frames
from trailtext_workers.feeds import ipaws, nws_relay, snapshots
from trailtext_workers.feeds.registry import feeds

LON, LAT = -120.186, 48.478
WINTHROP = f"{LAT}, {LON}"
TOWN = h.box(LON, LAT)
GO = "Level 3 evacuation for Winthrop. Leave now."


@pytest.fixture
def told(desk, mirror):
    """Serves and refreshes both feeds, and returns the messages that a place check finds."""
    desk.configure(ipaws=True)

    def told(*alerts, relay=(), at=WINTHROP):
        serve_ipaws(mirror, alerts)
        h.serve_alerts(mirror, relay)
        desk.refresh("ipaws", "nws-messages")
        return desk.check(at).checks["message"].hazards

    return told


def ids(messages):
    return sorted(message.id for message in messages)


def sample(name):
    return shared(f"samples/wider/{name}").read_bytes()


def archived():
    """Real messages, put back from the archive's JSON into the feed's XML."""
    for row in orjson.loads(sample("ipaws/openfema_archive_2026-10-09.json"))[
        "IpawsArchivedAlerts"
    ]:
        info, area = row["info"][0], row["info"][0]["area"][0]
        words = [{p["name"]: p["value"] for p in each["parameter"]} for each in row["info"]]
        yield cap_alert(
            row["identifier"],
            words[0].get("CMAMlongtext", info.get("description")),
            short=words[0]["CMAMtext"],
            spanish=words[1]["CMAMlongtext"] if words[1:] else None,
            code=info["eventCode"][0]["value"],
            event=row["info"][-1]["event"],
            rings=area.get("polygon", {}).get("coordinates"),
            county=area["geocode"][0]["value"],
            issuer=info["senderName"],
            sent=row["sent"],
            expires=info["expires"],
            kind=row["msgType"],
            replaces=re.findall(r",(\d+),", row["originalMessage"]),
        )


def test_real_messages_are_chosen_by_code_and_quoted_with_no_level(told, desk):
    (kern,) = told(*archived(), at="35.715, -118.41")
    assert (kern.id, kern.issuer, kern.level) == ("2781353712186803", "Kern County OES", None)
    assert kern.name == kern.issuer, "the name of its code would be read as a level"
    assert kern.quote.short["en"].endswith("Evacuation Order. Leave NOW.")
    assert kern.expires_at < now() and kern.part_of is None

    (sheridan,) = desk.check("44.797, -106.956").checks["message"].hazards
    assert (sheridan.part_of, sheridan.miles) == ("Sheridan County", 0)
    assert sheridan.quote.full["es"].startswith("SHERIDAN ALERTAS")
    # Sandbags and a police matter are not stored.
    assert snapshots.read(desk.context, ipaws.IPAWS).frame["id"].nunique() == 3


def test_the_recorded_xml_is_read_and_is_not_about_fire(told):
    names = ("alert_local_LAE_2025-01-30.xml", "alert_nws_update_2026-11-08.xml")
    road, flood = (sample(f"ipaws/{name}").decode() for name in names)
    assert told(road, flood, at="33.47, -82.5") == []
    (found,) = told(road.replace(">LAE<", ">EVI<"), at="33.47, -82.5")
    assert (found.issuer, found.part_of) == (
        "GA McDuffie County Board of Commissioners",
        "McDuffie County",
    )
    assert found.quote.short["en"].endswith("until further notice. Use Caution.")


def test_every_real_message_about_a_fire_is_known_by_its_words_alone():
    rows = orjson.loads(sample("ipaws/DERIVED_california_evacuation_texts.json"))
    texts = [row["source_text"].partition("\n")[2] for row in rows]
    assert [text for text in texts if not concern(text) and "FLOOD" not in text] == []


@pytest.mark.parametrize(
    "text", ["Missing: Pat Doe, last seen leaving home.", "Shots fired. Do not leave your house."]
)
def test_police_messages_are_not_stored(told, text):
    assert told(cap_alert("1", text, code="LAE", event="Evacuation Order")) == []


def test_the_recorded_relay_covers_its_county_at_the_time_it_was_sent(desk, mirror):
    h.serve_alerts(mirror, [orjson.loads(sample("nws/relayed_CEM_2026-10-16.json"))])
    (found,) = desk.check("34.19, -118.13").checks["message"].hazards
    assert (found.miles, found.part_of) == (0, "Los Angeles County")
    assert found.observed_at == datetime(2026, 10, 16, 1, 23, 59, tzinfo=UTC)
    assert "Bryson Fire" in found.quote.full["en"]


def test_ipaws_is_read_only_when_it_is_on_and_at_most_every_two_minutes(desk, mirror, settings):
    assert desk.check(WINTHROP).checks["message"].outcome == "none"
    assert "ipaws" not in feeds(settings) and mirror.count("https://apps.fema.gov") == 0
    failed = ipaws.IPAWS.blank_status(settings.model_copy(update={"feed_refresh_s": 1}))
    failed.attempted_at, failed.error = now(), "It is down."
    assert [failed.is_due(now() + timedelta(seconds=s)) for s in (110, 121)] == [False, True]


def test_a_message_outlasts_the_feeds_half_hour_and_its_own_expiry(told, desk, monkeypatch):
    told(*(cap_alert(str(n), GO, rings=TOWN, expires=h.ago(0).isoformat()) for n in range(6)))
    assert len(told()) == 3 and told()[0].unlisted_at is None
    assert desk.tables.feeds.require("ipaws").doubt is None
    monkeypatch.setattr(snapshots, "now", lambda: now() + timedelta(days=3.1))
    assert told() == []


def test_a_fire_that_is_looked_up_by_name_comes_with_the_message_beside_it(told, desk, mirror):
    serve_fires(mirror, [perimeter("Cub", LON, LAT + 0.08)])
    told(cap_alert("near", GO, rings=TOWN), cap_alert("far", GO, rings=h.box(LON, LAT - 0.3)))
    assert ids(desk.ask("describe_fire", name="Cub").messages.hazards) == ["near"]


def test_the_newest_of_many_is_never_left_out(told):
    wide = [
        cap_alert(str(n), GO, rings=h.box(LON, LAT, 9), sent=h.ago(5).isoformat()) for n in "abc"
    ]
    assert "new" in ids(told(*wide, cap_alert("new", GO, rings=TOWN)))


def test_positions_are_latitude_first_and_a_circle_is_in_kilometres(told):
    found = told(cap_alert("1", GO, rings=TOWN), cap_alert("2", GO, circle=f"{LAT + 0.1},{LON} 8"))
    assert [(m.miles, m.part_of) for m in found] == [(0, None), (1.9, None)]


@pytest.mark.parametrize("circle", ["nonsense", f"{LON},{LAT} 5"])
def test_an_unreadable_outline_gives_way_to_the_county(told, circle):
    assert [m.part_of for m in told(cap_alert("1", GO, circle=circle))] == ["Okanogan County"]


def test_a_message_for_a_whole_state_covers_it_and_one_for_nowhere_is_counted(told, desk):
    found = told(cap_alert("1", GO, county="053000"), cap_alert("2", GO, county="?"))
    assert [m.part_of for m in found] == ["WA"]
    assert desk.tables.feeds.require("ipaws").bad_rows == {"no usable shape": 1}


def test_only_an_update_or_a_cancellation_retires_a_message_and_in_both_feeds(told):
    first = cap_alert("1", GO, rings=TOWN)
    (merged,) = told(first, relay=[relayed("1", GO)])
    assert merged.part_of is None
    assert ids(told(cap_alert("2", "Update #2. Leave now.", rings=TOWN))) == ["1", "2"]
    assert ids(told(cap_alert("3", GO, county=None, kind="Update", replaces=["1"]))) == ["1", "2"]
    assert ids(told(cap_alert("4", GO, kind="Update", replaces=["1", "2"]))) == ["4"]
    cancel = cap_alert("5", None, kind="Cancel", replaces=["4"])
    assert told(cancel, first, relay=[relayed("4", GO)]) == []


def test_drills_are_left_out_and_the_senders_address_is_never_stored(told, desk, runtime):
    alerts = [cap_alert("1", GO, status="Test"), cap_alert("2", GO, issuer=SENDER)]
    alerts.append(cap_alert("3", None, kind="Cancel", replaces=["0"]))
    assert ids(told(*alerts)) == ["2"]
    stored = frames.decode(runtime.blobs.get(desk.tables.feeds.require("ipaws").blob))
    assert SENDER not in stored.to_csv()


def test_a_message_sent_only_in_spanish_is_told_to_everyone(told):
    (found,) = told(cap_alert("1", None, spanish="Salga ahora."))
    assert found.quote.full == {"en": "Salga ahora.", "es": "Salga ahora."}


@pytest.mark.parametrize("fault", ["html", "truncated"])
def test_one_feed_down_is_a_gap_and_the_others_messages_are_still_told(told, desk, mirror, fault):
    mirror.fail(IPAWS_URL, fault)
    assert ids(told(relay=[relayed("1", GO)])) == ["1"]
    assert [gap.title for gap in desk.check(WINTHROP).checks["message"].missing] == [
        ipaws.IPAWS.title
    ]
    with pytest.raises(Unavailable):
        desk.retrieve("retrieve_message_layer", location="44.05, -121.31")
    assert desk.tables.feeds.require(nws_relay.RELAY.name).error is None
