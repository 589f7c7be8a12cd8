"""A notice's words, and how long it is kept."""

from datetime import timedelta

import pytest

from trailtext import retention
from trailtext.errors import BadInput
from trailtext.records.base import now
from trailtext.records.notice import Notice
from trailtext.records.place import Place
from trailtext_api.routes.notices import Wording


def test_a_notice_from_sample_data_says_so_within_its_length():
    assert set(Wording(text="Road shut.").bodies(sample=True).values()) == {"SAMPLE: Road shut."}
    full = Wording(text="a" * 160)
    assert full.bodies(sample=False)["satellite"] == full.text
    with pytest.raises(BadInput, match="has 168") as refusal:
        full.bodies(sample=True)
    assert refusal.value.field == "shortText"


def test_a_notice_and_its_audience_go_after_the_retention_period(runtime):
    place = Place(name="Here", kind="point", lat=0, lon=0, bbox=(0, 0, 0, 0), timezone="UTC")
    fields = {"place": place, "radius_miles": 1, "bodies": {}, "count": 1, "audience": ["ann"]}
    for name, days in (("old", 8), ("new", 6)):
        at = now() - timedelta(days=days)
        runtime.tables.notices.put(Notice(id=name, created_at=at, send_by=at, **fields))
    retention.sweep(runtime)
    assert runtime.tables.notices.keys(None) == ["new"]
