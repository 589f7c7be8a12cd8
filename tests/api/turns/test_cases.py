"""Reading an operator's own eval cases."""

import pytest

from trailtext.errors import BadInput
from trailtext_cli.evaluation.cases import load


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
