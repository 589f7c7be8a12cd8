import pytest

from trailtext.records.turn import Turn
from trailtext.stores.inbox import Inbox


def turn(name, scope):
    return Turn(id=name, scope=scope, text="", address="+12025550101")


@pytest.fixture
def inbox(runtime):
    return Inbox(runtime.redis, runtime.tables.turns, "normal")


def lapse(runtime, claim):
    runtime.redis.zadd("inbox:normal:due", {claim.lane: 0})


def test_a_senders_texts_come_one_at_a_time_in_order(inbox):
    for name, scope in [("a1", "a"), ("a2", "a"), ("b1", "b")]:
        inbox.accept(turn(name, scope))
    first = inbox.claim(10)
    assert [claim.turn_id for claim in first] == ["a1", "b1"]
    assert inbox.claim(10) == []
    inbox.finish(first[0])
    assert [claim.turn_id for claim in inbox.claim(10)] == ["a2"]


def test_a_duplicate_is_dropped_even_after_its_answer(inbox):
    assert inbox.accept(turn("1", "a"))
    inbox.finish(*inbox.claim(1))
    assert not inbox.accept(turn("1", "a"))
    assert inbox.backlog() == 0


def test_texts_accepted_together_keep_their_order_and_lose_their_duplicates(inbox):
    inbox.accept(turn("9", "a"))
    together = [turn("9", "a"), turn("8", "a"), turn("7", "b"), turn("8", "a"), turn("6", "a")]
    assert [each.id for each in inbox.accept(*together)] == ["8", "7", "6"]
    answered = []
    while claims := inbox.claim(10):
        for claim in claims:
            answered.append(claim.turn_id)
            inbox.finish(claim)
    assert answered == ["9", "7", "8", "6"]


def test_a_text_is_saved_as_it_is_queued_and_a_duplicate_leaves_it_alone(inbox, runtime):
    turns = runtime.tables.turns
    inbox.accept(turn("1", "a"))
    assert turns.keys(None, state="queued") == ["1"]
    turns.set("1", state="answered")
    inbox.accept(turn("1", "a"))
    assert turns.require("1").state == "answered"


def test_a_late_duplicate_does_not_bring_back_an_erased_text(inbox, runtime):
    inbox.accept(turn("1", "a"))
    runtime.tables.turns.delete("1")
    assert not inbox.accept(turn("1", "a"))
    assert runtime.tables.turns.get("1") is None


def test_a_lapsed_lease_passes_on_and_its_old_owner_can_do_nothing(inbox, runtime):
    inbox.accept(turn("1", "a"))
    inbox.accept(turn("2", "a"))
    (old,) = inbox.claim(1)
    lapse(runtime, old)
    (new,) = inbox.claim(1)
    assert new.turn_id == "1"
    assert inbox.renew([old, new]) == [old]
    inbox.finish(old)
    assert inbox.claim(1) == []


def test_finishing_twice_drops_only_one_text(inbox):
    inbox.accept(turn("1", "a"))
    inbox.accept(turn("2", "a"))
    (claim,) = inbox.claim(1)
    inbox.finish(claim)
    inbox.finish(claim)
    assert [claim.turn_id for claim in inbox.claim(1)] == ["2"]


def test_an_urgent_text_is_not_behind_its_senders_others(inbox, runtime):
    urgent = Inbox(runtime.redis, runtime.tables.turns, "urgent")
    inbox.accept(turn("1", "a"))
    inbox.claim(1)
    urgent.accept(turn("2", "a"))
    assert [claim.turn_id for claim in urgent.claim(1)] == ["2"]
