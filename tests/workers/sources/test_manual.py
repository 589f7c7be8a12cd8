"""The code in `docs/adding-a-source.md`, run as printed against a made-up layer."""

import re
import sys
from pathlib import Path
from types import ModuleType

from tests.standins import hazards as h
from tests.standins.arcgis import ArcGISLayer, feature
from trailtext_workers.feeds import snapshots

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs" / "adding-a-source.md").read_text()


def test_the_example_source_works_as_written(desk, mirror, monkeypatch):
    modules = []
    for path, code in re.findall(
        r"in `([\w/]+)\.py`[^`]*?(?:`\w+`[^`]*?)*```python\n(.*?)```", MANUAL, re.S
    ):
        assert (ROOT / path).with_name("registry.py").exists()
        modules.append(ModuleType(".".join(path.split("/")[1:])))
        monkeypatch.setitem(sys.modules, modules[-1].__name__, modules[-1])
        exec(code, vars(modules[-1]))
    tool, feed, retriever = modules
    fields = {"SlideID": 7, "Label": "Made-up Slide", "Seen": 1786000000000}
    mirror.serve(feed.URL, ArcGISLayer([feature("Polygon", h.box(-121.6, 44.1), fields)]))
    snapshots.refresh(desk.context, feed.FEED)
    source = tool.Slides(location="44.1, -121.6")
    found = desk.patiently(lambda: retriever.retrieve(source, desk.context))
    assert (list(found.frame["name"]), found.credit) == (["Made-up Slide"], "Example Survey")
