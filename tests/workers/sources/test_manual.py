"""The code in `docs/adding-a-source.md`, run against a made-up layer."""

import re
from pathlib import Path

from tests.standins import hazards as h
from tests.standins.arcgis import ArcGISLayer, feature
from trailtext.sources import smoke
from trailtext.style import legend
from trailtext_workers.analysis import cut
from trailtext_workers.feeds import listed, snapshots
from trailtext_workers.sources import evacuation

MANUAL = Path(__file__).parents[3] / "docs" / "adding-a-source.md"
URL = "https://gis.example.org/Slides/FeatureServer/0"


def test_the_example_source_works_as_written(desk, mirror):
    # The page leaves out its imports, which these modules have between them.
    names = (
        vars(smoke) | vars(listed) | vars(cut) | vars(evacuation) | {"URL": URL, "legend": legend}
    )
    for block in re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S):
        exec(block, names)
    fields = {"SlideID": 7, "Label": "Made-up Slide", "Seen": 1786000000000}
    mirror.serve(URL, ArcGISLayer([feature("Polygon", h.box(-121.6, 44.1), fields)]))
    snapshots.refresh(desk.context, names["FEED"])
    source = names["Slides"](location="44.1, -121.6")
    found = desk.patiently(lambda: names["retrieve"](source, desk.context))
    assert (list(found.frame["name"]), found.credit) == (["Made-up Slide"], "Example Survey")
