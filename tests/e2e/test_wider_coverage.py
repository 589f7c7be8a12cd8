"""Places outside California and Oregon, through the real stack with no model. All is made up."""

from tests.standins import hazards as h
from tests.standins.messages import relayed
from trailtext_cli.sample.canada import canadian_fire, heat_outline
from trailtext_cli.sample.officials import shelter

GO = "Level 3 evacuation for Winthrop due to wildfire. Leave now, south on Hwy 20."


def said(stack, sender, text):
    return stack.ask(sender, text)["replies"][0]["body"]


def test_a_countys_message_leads_the_answer_and_alerts_a_watch_once(
    stack, twilio, sender, new_sender, runtime
):
    twilio.text(sender, "watch Winthrop, WA")
    assert "Watching Winthrop" in twilio.wait_for(sender)[0].body
    message = relayed("winthrop", GO, rings=h.box(-120.186, 48.478))
    h.serve_alerts(stack.mirror, [message])
    stack.refresh("nws-messages", h.ALERT_FEED)
    try:
        assert f'"{GO}"' in twilio.wait_for(sender, 2)[1].body
        assert twilio.wait_for(sender, 3)[2].media
        drawn = runtime.tables.layers.scan(scope=runtime.senders.scope(sender))
        assert {layer.source for layer in drawn} == {"message", "wildfires"}
        # The feed shows a message only for a while.
        h.serve_alerts(stack.mirror)
        stack.refresh("nws-messages")
        body = said(stack, new_sender(), "do we need to evacuate winthrop wa")
        assert body.startswith("OFFICIAL ALERT for Winthrop, WA (Okanogan County, ")
        assert f'"{GO}"' in body and "No evacuation order" not in body
        stack.wait_for_sweep()
        assert len([sent for sent in twilio.sent(sender) if sent.body]) == 2
    finally:
        cancel = {"messageType": "Cancel", "references": [{"identifier": "winthrop"}]}
        h.serve_alerts(stack.mirror, [relayed("over", None, **cancel)])
        stack.refresh("nws-messages")
        stack.ask(sender, "UNWATCH")


def test_a_fire_near_jasper_is_named_by_its_number(stack, sender):
    fire = canadian_fire("EWF-031-2026", -117.95, 52.9, 800)
    h.serve_canada(stack.mirror, [fire], [heat_outline(-117.95, 52.9, 800)])
    stack.refresh("cwfis-fires", "cwfis-outlines")
    body = said(stack, sender, "any fires near Jasper, AB?")
    assert "EWF-031 Fire" in body and "of Jasper, AB" in body and "outline estimated" in body


def test_an_order_comes_with_the_nearest_shelter(stack, sender):
    h.serve_evacuations(stack.mirror, ca=[h.ca_zone(-118.13, 34.19, county="LOS ANGELES")])
    centre = shelter("Civic Hall", -118.14, 34.14, city="PASADENA", state="CA")
    h.serve_shelters(stack.mirror, [centre, shelter("Farther", -118.3, 34.0, state="CA")])
    stack.refresh("evacuations-ca", "fema-shelters")
    body = said(stack, sender, "is altadena under evacuation")
    assert body.startswith("EVACUATION ORDER for Altadena")
    assert "Civic Hall, 100 Made-Up Ave, Pasadena, 3." in body and "211" in body
    body = said(stack, sender, "is there a shelter near pacific palisades that takes dogs")
    assert "Farther" in body and "211" in body
