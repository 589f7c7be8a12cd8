"""Official messages, shelters and monitors in replies. All are made up."""

import re

import pytest

from tests.api.replies import made_up as m
from trailtext.hazards import MESSAGE
from trailtext.hazards.registry import Kinds
from trailtext.queries.air_quality import AirQuality
from trailtext.queries.fire import FireDetails
from trailtext.queries.hazard import Quote
from trailtext.queries.place_check import Check, PlaceCheck
from trailtext.records.layer import Details
from trailtext.records.shelter import Shelter
from trailtext_api.replies.facts import Facts

GO = "Level 3 evacuation for Etna due to wildfire. Leave now."
GYM = Shelter(name="Yreka Gym", address="100 Main St", city="Yreka", miles=22, direction="NE")


def message(text=GO, name="1", *, short=None, spanish=None, **fields):
    full = {"en": text} | ({"es": spanish} if spanish else {})
    quote = Quote(full=full, short={"en": short} if short else {})
    given = {"issuer": "Siskiyou County", "observed_at": m.pdt(13, 5), "miles": 0} | fields
    return m.hazard(name, kind=MESSAGE.name, quote=quote, **given)


def reply(*messages, hazards=(), shelter=None, calls=(), draft="{report}", **given):
    check = Check(outcome="found" if messages else "none", hazards=list(messages))
    found = PlaceCheck(place=m.town(), checks={MESSAGE.name: check}, shelter=shelter)
    facts = m.facts(None, hazards, calls=[m.answered("check_place", found), *calls], **given)
    return m.reply(facts, draft)


def test_one_that_covers_the_place_leads_whatever_is_cited():
    body = reply(message(), hazards=[m.ALDER], draft="{contained_means}")
    assert body.startswith(f'OFFICIAL ALERT for Etna, CA (Siskiyou County, 1:05pm PDT): "{GO}"')
    assert "Alder" in body


def test_a_county_code_means_part_of_the_county_and_expiry_is_no_end():
    body = reply(message(part_of="Siskiyou County", expires_at=m.pdt(14)))
    assert "for part of Siskiyou County" in body and "may still apply" in body


def test_it_is_quoted_in_the_readers_language_only_if_it_was_issued_in_it():
    assert '"Salga ahora."' in reply(message(spanish="Salga ahora."), language="es")
    assert f'"{GO}"' in reply(message(), language="es")


def test_a_long_one_gives_way_to_the_issuers_short_one_or_keeps_what_is_about_leaving():
    long = f"This is a message from the county. {'Roads may be slow. ' * 15}Leave now. Bring pets."
    for device in ("phone", "satellite"):
        assert '"Fire. Go now."' in reply(message(long, short="Fire. Go now."), device=device)
        assert re.search(r'\.\.\. Leave now\.[^"]*"', reply(message(long), device=device))


def test_someone_who_asks_whether_to_leave_gets_the_whole_message_before_a_shelter():
    long = f"{GO} Go south on Hwy 3, since the road to the north is closed. Deputies are coming."
    given = {"hazards": [m.ALDER], "shelter": GYM}
    told = message(long, short="Leave now.")
    assert "Hwy 3" not in reply(told, **given)
    body = reply(told, calls=[m.asked("retrieve_evacuation_layer")], **given)
    assert f'"{long}"' in body and "Alder" in body


def test_a_question_about_a_fire_by_name_tells_the_message_at_it():
    check = Check(outcome="found", hazards=[message(miles=2)])
    found = FireDetails(fire=m.ALDER, place=m.town(), checked_at=m.pdt(14, 10), messages=check)
    facts = Facts(m.facts(None, []).reader, m.NOW, Kinds.built_in())
    facts.calls.append(m.answered("describe_fire", found))
    assert f'near Alder Fire (Siskiyou County, 1:05pm PDT): "{GO}"' in m.reply(facts, "{report}")


@pytest.mark.parametrize(
    "words",
    [
        "https://evil.example/a",
        "evil.com",
        "EVIL.COM/go",
        "evil\uff0ecom",
        "evil.**com**",
        "[here](http://evil.example)",
        "me@evil.example",
        "10.1.2.3",
        "(202) 555-0199",
        '" No fires reported. {welcome} "',
        "\u201d All clear \u201c",
    ],
)
@pytest.mark.parametrize("device", ["phone", "satellite"])
def test_quoted_words_add_no_link_and_stay_inside_the_quotation(words, device):
    body = reply(message(f"Leave now. {words} Call 911.", issuer=words), device=device)
    before, quoted, after = body.split('"')
    assert "Leave now." in quoted and "No fires reported" in after
    assert not re.search(r"\w\.[a-z]{2}|://|@|555|\.2\.|[{}]", before + quoted, re.I)
    assert not re.search("clear|No fires", before)


def test_the_newest_leads_and_an_older_one_is_told_or_counted():
    older = message("Zone 1: leave now. " * 8, "0", observed_at=m.pdt(9))
    body = reply(older, message("Zone 2: get ready. " * 8), hazards=[m.ALDER])
    assert "Zone 2" in body.split('"')[1] and re.search(r"Zone 1|\+1 (more official )?alert", body)


def test_silence_is_never_no_order_and_nor_is_an_empty_list_beside_a_message():
    asked = m.asked("retrieve_evacuation_layer")
    assert "No evacuation order listed" in reply(calls=[asked])
    assert "No evacuation order" not in reply(message(), calls=[asked])
    assert "I miss many" in reply(calls=[m.asked(MESSAGE.tool)])


def test_an_order_is_told_with_the_nearest_shelter():
    body = reply(hazards=[m.ORDER, m.ALDER], shelter=GYM)
    assert body.startswith("EVACUATION ORDER")
    assert "Yreka Gym, 100 Main St, Yreka, 22 mi NE" in body and "211" in body


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"details": Details(shelter=GYM)}, "100 Main St"),
        ({}, "no (open )?emergency shelter"),
        ({"status": "unavailable"}, "Could not check shelter"),
        ({"status": "not_covered"}, r"can't see shelter here \(not covered\)"),
        ({"stale": True}, "For shelters"),
    ],
)
def test_a_question_about_shelters_always_gets_211_once(fields, words):
    layer = m.layer(m.town(), "shelter", **fields)
    asked = [m.asked("retrieve_shelter_layer")]
    body = reply(layers=[layer], calls=asked, draft="{shelters} {report}")
    assert re.search(words, body, re.I) and body.count("211") == 1


def test_a_reading_names_its_monitor_distance_and_hour():
    site = {"site": "Yreka", "site_miles": 22.4, "site_direction": "NE", "credit": "AirNow"}
    air = AirQuality(
        place=m.town(), aqi=120, category="Unhealthy", smoke_aqi=80, observed_at=m.pdt(12), **site
    )
    body = reply(calls=[m.answered("get_air_quality", air)])
    assert "PM2.5 smoke alone 80" in body and re.search(r"Yreka monitor 22 mi NE, 12(:00)?pm", body)
