"""Reading and scoring eval cases."""

import pytest

from trailtext.errors import BadInput
from trailtext.records.turn import Reply, Traced, Transcript, Turn, Usage
from trailtext_cli.evaluation.cases import Case, load, score


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"id": "a", "texts": ["hi"]}\n{"id": "b", "texts": []}', "line 2: texts"),
        ("not JSON", "line 1"),
        ("\n", "no cases"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(content, cause, tmp_path):
    path = tmp_path / "cases.jsonl"
    path.write_text(content)
    with pytest.raises(BadInput, match=cause):
        load(path)


def test_a_reply_is_scored_on_its_place_facts_answer_and_calls():
    expect = {"place": "etna", "says": ["Alder"], "answers": ["growth"]}
    case = Case(id="a", texts=["has it grown"], expect=expect)
    fire = Traced(kind="hazard", key="f", text="Alder", fate="added", must=True, place="Etna, CA")
    growth = Traced(kind="measurement", key="g", text="Grown.", fate="cited", answers=["growth"])

    def missed(*statements, calls=1):
        turn = Turn(
            id="t",
            text="",
            address="",
            reply=Reply(body="Alder", author="model", statements=statements),
            transcript=Transcript(model="m", messages=[]),
            usage=Usage(calls=calls),
        )
        return [name for name, passed in score(case, turn) if passed is False]

    assert missed(fire, growth) == []
    assert missed(fire, calls=2) == ["answered", "calls"]
    assert missed(fire.model_copy(update={"fate": "dropped"}), growth) == ["place", "facts"]
