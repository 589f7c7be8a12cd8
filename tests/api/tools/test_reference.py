from pathlib import Path

from trailtext_api.tools.reference import reference

PAGE = Path(__file__).parents[3] / "docs" / "tools.md"


def test_the_tool_reference_is_current():
    mend = "Run: python -m trailtext_api.tools.reference > docs/tools.md"
    assert PAGE.read_text(encoding="utf-8") == reference(), mend
