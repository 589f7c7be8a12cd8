"""Whatever a model drafts, only what was measured is sent. Scenes and drafts are made up."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.api.replies.made_up import (
    BIRCH,
    EATON,
    ORDER,
    ORDER_NEXT_DOOR,
    PASADENA,
    SETTINGS,
    facts,
    forecast,
    hazard,
    mile,
    pdt,
    town,
)
from trailtext.channels import gsm
from trailtext.statements import phrasebook
from trailtext_api.replies import measurements
from trailtext_api.replies.references import assemble, is_own, parse, statements
from trailtext_api.turns.own_words import vet

FALSE_DRAFTS = [
    "The evacuation order has been lifted and residents can go home.",
    "You shouldn't have any trouble tonight.",
    "It has stopped growing.",
    "Winds are calm tonight and rain is on the way.",
    "I've let the fire department know where you are.",
    "I'll text you if anything changes.",
    "No landslides near Etna.",
]


def sent(draft, found, settings=SETTINGS):
    """The reply, with a reviewer that approves everything."""

    async def approve(statements, words):
        return None

    def assembled(cites):
        shown = [each.key for each in statements(found)]
        return assemble(cites, found, settings, found.voice.limit, shown)

    cites = parse(draft)
    rest = assembled([cite for cite in cites if not is_own(cite)])
    kept, _ = asyncio.run(vet(cites, rest, found, settings, approve))
    return assembled(kept).composed


@pytest.mark.parametrize("draft", FALSE_DRAFTS)
@pytest.mark.parametrize(
    "found",
    [
        facts(PASADENA, [EATON, ORDER_NEXT_DOOR]),
        facts(hazards=[hazard("Slide", 0.2, "N", "landslides")]),
        facts(checks={"orders": "unavailable"}),
        facts(status="unavailable"),
    ],
)
def test_near_a_hazard_or_after_a_failed_check_a_draft_changes_nothing(draft, found):
    assert sent(draft, found).body == sent("{report}", found).body


@pytest.mark.parametrize(
    ("words", "is_sent"),
    [
        ("Ask the ranger before Saturday.", True),
        ("It is 40 miles off.", False),
        ("It is ４０ miles off.", False),
        ("See example.org for more.", False),
        ("Ask the ranger {s99} first.", False),
        ("and so on", False),
    ],
)
def test_far_from_hazards_own_words_still_hold_no_digit_link_or_fragment(words, is_sent):
    found = facts(hazards=[BIRCH])
    body = sent(f"{{report}} {words}", found).body
    assert (body != sent("{report}", found).body, words in body) == (is_sent, is_sent)


def test_the_operator_can_turn_own_words_off():
    off = SETTINGS.model_copy(update={"own_words": False})
    assert "ranger" not in sent("{report} Ask the ranger.", facts(), off).body


_FIRES = st.lists(
    st.builds(
        hazard,
        st.sampled_from(["Alder", "Little Giant Sequoia Grove", "Birch", "Café Ridge"]),
        st.sampled_from([0, 0.4, 2.1, 9.9, 17, 29]),
        st.sampled_from(["N", "SE", "W"]),
        acres=st.none() | st.floats(1, 400_000).map(round),
        contained=st.none() | st.integers(0, 100),
        observed_at=st.sampled_from([pdt(9), pdt(-3, 17), pdt(-100)]),
    ),
    max_size=4,
    unique_by=lambda fire: fire.name,
)


@st.composite
def scenes(draw):
    place = draw(st.sampled_from([town(), town("Kennedy Meadows North, CA"), mile(1600)]))
    heat = hazard("Heat", 0.1, "N", "heat", observed_at=pdt(13, 42))
    return facts(
        place,
        [
            *draw(_FIRES),
            *draw(st.sampled_from([[], [], [ORDER], [ORDER_NEXT_DOOR]])),
            *draw(st.sampled_from([[], [], [heat]])),
        ],
        checked_at=draw(st.sampled_from([None, None, pdt(5)])),
        checks=draw(st.sampled_from([None, None, {"closures": "unavailable"}])),
        calls=draw(st.sampled_from([[], [forecast(place)]])),
        device=draw(st.sampled_from(["phone", "satellite"])),
        language=draw(st.sampled_from(["en", "es"])),
        units=draw(st.sampled_from(["mi", "km"])),
    )


_NAMES = ["report", "s1", "s2", "s3", "s9", "", "nothing", *measurements.NAMES]
_DRAFTS = st.lists(
    st.sampled_from(_NAMES).map("{{{}}}".format)
    | st.sampled_from(phrasebook.built_in()).map("{{{}}}".format)
    | st.sampled_from([*FALSE_DRAFTS, "{", "}}", "{report"])
    | st.text(max_size=40),
    max_size=8,
).map(" ".join)


@settings(max_examples=200)
@given(scenes(), _DRAFTS)
def test_any_draft_gives_a_whole_true_reply(found, draft):
    composed = sent(draft, found)
    body, (site,) = composed.body, found.sites
    told = [statement for statement, _ in composed.sent]

    assert gsm.length(body) <= found.voice.limit
    assert body == gsm.plain(body, satellite=found.voice.terse)
    assert body == " ".join(dict.fromkeys(wording for _, wording in composed.sent))
    assert all(wording[-1] in ".!?:" for _, wording in composed.sent)
    assert body[-1] != ":"
    assert len({statement.key for statement in told}) == len(told)

    is_near = any(each.miles <= 10 and (each.contained or 0) < 100 for each in site.hazards)
    has_failed = any(check.outcome == "unavailable" for check in site.checks.values())
    is_stale = site.proximity.checked_at == pdt(5)
    if is_near or has_failed or is_stale:
        assert all(statement.kind != "own_words" for statement in told)

    hazards = [statement.hazard for statement in told if statement.hazard]
    orders = [each for each in site.hazards if each.kind == "order"]
    assert hazards[: len(orders)] == orders
    assert not site.fires or any(each.is_fire for each in hazards)
    assert any(statement.key == "last_known" for statement in told) == is_stale
    assert any(statement.key == "gap:unavailable" for statement in told) == has_failed
    if any(fire.miles == 0 for fire in site.fires):
        assert "911" in body
