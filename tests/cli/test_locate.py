import json

import pytest
import typer
from typer.testing import CliRunner

from trailtext_cli.commands.locate import CONTEXT_SETTINGS, locate


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("-119.6374, 38.3280", {"lat": 38.328, "lon": -119.6374}),
        ("-43.5950, 170.1418 help", {"lat": -43.595, "lon": 170.1418}),
        ("47.75 -121.09 inreachlink.com/T (47.4284, -121.4137)", {"lat": 47.75, "lon": -121.09}),
        ("mile 2400, 15 miles a day", {"expect": "none"}),
        ("", {"expect": "none"}),
        ("47, -121", {"expect": "ask"}),
    ],
)
def test_locate_prints_one_json_answer(text, printed):
    app = typer.Typer()
    app.command(context_settings=CONTEXT_SETTINGS)(locate)
    result = CliRunner().invoke(app, [text])
    assert (result.exit_code, json.loads(result.output)) == (0, printed)
