"""Made-up official messages, in the forms of FEMA's IPAWS feed and of the NWS relay.

serve_ipaws(mirror, [cap_alert("1", "Leave now.", rings=box(-120.19, 48.47))])
serve_alerts(mirror, [relayed("1", "Leave now.", county="053047")])
"""

import re
from xml.sax.saxutils import escape

from tests.standins.hazards import ago, alert
from trailtext_cli.sample.officials import IPAWS_URL
from trailtext_cli.sample.server import Response

OKANOGAN = "053047"
SENDER = "pat.doe@example.org"


def _tag(name, *parts):
    return f"<{name}>{''.join(parts)}</{name}>"


def _text(name, value):
    return "" if value is None else _tag(name, escape(str(value)))


def _pair(tag, name, value):
    return _tag(tag, _text("valueName", name), _text("value", value)) if value else ""


def cap_alert(
    identifier,
    text,
    *,
    short=None,
    spanish=None,
    code="EVI",
    event="Made-up event",
    rings=None,
    circle=None,
    county=OKANOGAN,
    issuer="200001,WA Okanogan,Okanogan County",
    sent=None,
    expires=None,
    kind="Alert",
    status="Actual",
    replaces=(),
):
    sent = sent or ago(0.1).isoformat()
    area = _tag(
        "area",
        *(_text("polygon", " ".join(f"{y},{x}" for x, y in ring)) for ring in rings or ()),
        _text("circle", circle),
        _pair("geocode", "SAME", county),
    )
    infos = [
        _tag(
            "info",
            _text("language", language),
            _text("event", event),
            _pair("eventCode", "SAME", code),
            _text("expires", expires or ago(-4).isoformat()),
            _text("senderName", issuer),
            _pair("parameter", "CMAMtext", brief),
            _pair("parameter", "CMAMlongtext", words),
            area,
        )
        for language, words, brief in (("en-US", text, short), ("es-US", spanish, None))
        if words
    ]
    fields = {"identifier": identifier, "sender": SENDER, "sent": sent, "status": status}
    fields |= {"msgType": kind, "scope": "Public"}
    fields["references"] = " ".join(f"{SENDER},{each},{sent}" for each in replaces) or None
    head = "".join(_text(*field) for field in fields.items())
    return f'<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2">{head}{"".join(infos)}</alert>'


def ipaws_reply(alerts):
    return f'<ns1:alerts xmlns:ns1="http://gov.fema.ipaws.services/feed">{"".join(alerts)}</ns1:alerts>'


def serve_ipaws(mirror, alerts=()):
    def answer(request):
        if not re.search(r"/recent/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$", request.path):
            return Response(b"Bad Request", 400)
        return Response(ipaws_reply(alerts).encode(), 200, "application/xml")

    mirror.serve(IPAWS_URL, answer)


def relayed(identifier, text, *, county=OKANOGAN, event="Evacuation Immediate", **fields):
    usual = {"senderName": "Okanogan County", "onset": None, "ends": None}
    return alert(
        event, id=identifier, description=text, geocode={"SAME": [county]}, **usual | fields
    )
