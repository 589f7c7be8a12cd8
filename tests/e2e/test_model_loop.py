"""Whatever the model does, the sender gets a true answer."""

import json
import signal

import pytest

from tests.standins.anthropic import call, error, reply, say, tool_results, use, verdict
from tests.standins.arcgis import perimeter
from tests.standins.waiting import wait_for
from trailtext_cli.sample.server import Response

QUESTION = "fires near stehekin"
LOOK_UP = use(
    call("retrieve_wildfire_layer", location="Stehekin"),
    call("measure_proximity", location="Stehekin"),
)
OFFER = "{abilities}"


@pytest.fixture
def ask(stack, sender, runtime):
    stack.serve_fires([perimeter("Alder", -120.6, 48.25)])
    return lambda text=QUESTION: runtime.tables.turns.require(stack.ask(sender, text)["turnId"])


def test_a_plain_question_with_its_map_takes_one_model_call(ask, anthropic):
    fetch = call("retrieve_wildfire_layer", location="Stehekin")
    anthropic.script(use(fetch, call("generate_map"), reply()))
    turn = ask("map of fires near stehekin")
    assert (turn.usage.calls, turn.reply.author) == (1, "model")
    assert turn.reply.body.startswith("Alder Fire is")
    assert turn.reply.map_id


def test_a_fire_that_was_only_described_can_be_drawn(ask, anthropic):
    anthropic.script(use(call("describe_fire", name="Alder"), call("generate_map"), reply()))
    turn = ask("map of the alder fire")
    assert turn.reply.body.startswith("Alder Fire is")
    assert turn.reply.map_id


def test_the_model_cites_a_result_by_its_say(ask, anthropic):
    def cite(request):
        (fire,) = tool_results(request)[1]["nearest"]
        return use(reply(f"{{{fire['say']}}} {{roads}} It has stopped growing."))

    anthropic.script(LOOK_UP, cite)
    sent = ask().reply
    assert sent.body.startswith("Alder Fire is")
    assert "511" in sent.body
    assert "stopped" not in sent.body
    fates = {each.kind: (each.fate, each.why) for each in sent.statements}
    assert fates["hazard"] == ("cited", None)
    assert fates["own_words"] == ("dropped", "A hazard is within 10 miles.")


def test_an_explanation_comes_alone_unless_the_text_names_a_place(ask, anthropic):
    anthropic.script(*[use(reply("{contained_means}"))] * 2)
    assert ask("what does contained mean for stehekin").reply.body.startswith("Alder Fire is")
    assert ask("what does contained mean").reply.body.startswith("Percent contained is")


def test_a_reply_is_held_while_a_call_needs_a_decision(ask, anthropic):
    def batch(location):
        return use(call("retrieve_wildfire_layer", location=location), reply())

    anthropic.script(batch("Qwxzzyk"), batch("Stehekin"))
    assert ask().reply.body.startswith("Alder Fire is")
    assert [r["status"] for r in tool_results(anthropic.requests[1])] == ["not_found", "held"]


def test_a_model_that_writes_only_plain_text_still_gets_a_true_reply_sent(ask, anthropic):
    anthropic.script(say("No fires near Stehekin, enjoy!"))
    assert ask().reply.body.startswith("Alder Fire is")


@pytest.mark.parametrize(("review", "is_sent"), [(verdict(), True), (error(401), False)])
def test_own_words_need_the_reviewer_and_the_facts_do_not(ask, anthropic, review, is_sent):
    fetch = call("retrieve_wildfire_layer", location="Bend, OR")
    anthropic.script(use(fetch, reply("{report} Ask the ranger before Saturday.")), review)
    body = ask("fires near bend or?").reply.body
    assert body.startswith("No fires reported within 30 mi of Bend")
    assert ("Ask the ranger" in body) == is_sent


def test_a_model_that_gives_no_usable_reply_leaves_the_planner_to_answer(ask, anthropic):
    cut_off = use(call("generate_map"), stop_reason="max_tokens")
    failures = {
        "refusal": [say("I will not", stop_reason="refusal")],
        "model_context_window_exceeded": [say("", stop_reason="model_context_window_exceeded")],
        "None": [say("Hm", stop_reason=None)],
        "max_tokens": [cut_off, cut_off],
        "empty": [LOOK_UP, say("")],
        "401": [error(401)],
        "529": [error(529)] * 3,
        "was not a": [Response(b"<html></html>", 200, "text/html")],
        "not a message": [Response.json({"type": "message"})],
        "too deeply": [use(call("generate_map", zoom=json.loads("[" * 210 + "]" * 210)))],
    }
    for reason, replies in failures.items():
        anthropic.script(*replies)
        turn = ask()
        assert reason in turn.transcript.failure
        assert (turn.reply.author, "Alder" in turn.reply.body) == ("template", True)
        assert all(made.name != "generate_map" or made.by != "model" for made in turn.calls)


def test_a_stumble_is_retried_and_a_pause_is_resumed(ask, anthropic):
    for first in ("max_tokens", "schema_enforcement_failed", "pause_turn"):
        anthropic.script(say("Half a", stop_reason=first), say(OFFER, stop_reason="stop_sequence"))
        assert ask("what can you do").transcript.draft == OFFER
    assert anthropic.requests[1]["max_tokens"] > anthropic.requests[0]["max_tokens"]


def test_the_last_step_forbids_tools(ask, anthropic, settings):
    anthropic.respond = lambda request: LOOK_UP
    turn = ask()
    assert len(anthropic.requests) == settings.model_steps
    assert [r.get("tool_choice") for r in anthropic.requests[-2:]] == [None, {"type": "none"}]
    assert "Alder" in turn.reply.body


def test_bad_calls_are_told_what_to_do_next(ask, anthropic):
    wrong = [call("retrieve_logs"), call("check_place"), call("retrieve_wildfire_layer")]
    anthropic.script(use(*wrong, call("generate_map")), say(OFFER))
    ask("hello")
    unoffered, hidden, incomplete, early = (r["note"] for r in tool_results(anthropic.requests[1]))
    assert "no such tool" in unoffered
    assert "no such tool" in hidden
    assert "location" in incomplete
    assert "retrieve" in early
    assert all(block["is_error"] for block in anthropic.requests[1]["messages"][-1]["content"])


def test_the_cached_prefix_is_the_same_for_everyone(stack, anthropic, new_sender):
    anthropic.respond = lambda request: say(OFFER)
    for text in ("hello", "hola, que puedes hacer?"):
        stack.ask(new_sender(), text)
    one, other = anthropic.requests
    assert (one["system"], one["tools"]) == (other["system"], other["tools"])
    assert one["system"][-1]["cache_control"] == {"type": "ephemeral"}


def test_view_map_shows_the_model_a_small_picture(ask, anthropic):
    ask("map of fires near stehekin")
    anthropic.script(use(call("view_map")), say(OFFER))
    ask("whats that top left")
    result = anthropic.requests[-1]["messages"][-1]["content"][0]
    assert [part["type"] for part in result["content"]] == ["text", "image"]


def test_the_model_can_raise_an_emergency_that_the_keywords_missed(ask, anthropic):
    anthropic.script(use(call("report_emergency")))
    assert "911" in ask("the situation here has become rather dire").reply.body


def test_a_turn_resumes_from_its_last_step_after_the_api_is_killed(
    stack, anthropic, twilio, sender, runtime
):
    stack.serve_fires([perimeter("Alder", -120.6, 48.25)])
    anthropic.script(LOOK_UP, say("Lost", delay_s=60), use(reply()))
    twilio.text(sender, QUESTION)
    wait_for(lambda: len(anthropic.requests) == 2)
    stack.processes["api"].signal_group(signal.SIGKILL)
    assert "Alder" in twilio.wait_for(sender, timeout_s=90)[0].body
    assert anthropic.requests[2]["messages"] == anthropic.requests[1]["messages"]
    assert runtime.tables.layers.count(scope=runtime.senders.scope(sender)) == 1
