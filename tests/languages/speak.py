"""Prints every wording of some made-up scenes, and the lettering of a map, in one language."""

import json
import sys
import tempfile
from dataclasses import replace
from typing import get_args
from unittest import mock

from shapely import LineString

from tests.api.replies import made_up as m
from tests.standins.mirror import Mirror
from tests.standins.tiles import serve_tiles
from tests.workers.render import scenes
from trailtext.queries.hazard import Previous
from trailtext.settings import Settings
from trailtext.sources.evacuation import Evacuations
from trailtext.sources.smoke import Smoke
from trailtext.statements import fixed, phrasebook
from trailtext_api.replies.references import statements
from trailtext_workers.render.cartographer import Cartographer
from trailtext_workers.render.drawing import text


def wordings(**reader):
    grown = m.EATON.model_copy(
        update={"previous": Previous(observed_at=m.pdt(-9), acres=9, miles=4)}
    )
    heat = m.hazard("Heat", 0.5, "NW", "heat", observed_at=m.pdt(13))
    alert = m.hazard("Red Flag Warning", 0, None, "alert", ends_at=m.pdt(21))
    burn = m.hazard("Birch", 9, "S", "planned_burn")
    near = [grown, m.PALISADES, m.SUNSET, m.ORDER_NEXT_DOOR, heat, alert, burn]
    weather = [m.forecast(m.PASADENA, "N"), m.described(m.ALDER, m.town(), orders=[m.ORDER])]
    unseen = {"orders": "not_covered", "heat": "unavailable"}
    for found in (
        m.facts(m.PASADENA, near, calls=weather, **reader),
        m.facts(m.mile(2400, heading="northbound"), [m.FIRE_AHEAD, m.CLOSURE_AHEAD], **reader),
        m.facts(
            m.town(chosen=True), [m.hazard("Alder", 0), m.ORDER], checked_at=m.pdt(5), **reader
        ),
        m.facts(hazards=[m.ALDER], checks=unseen, **reader),
        replace(m.facts(**reader), sample=True),
        m.facts(status="unavailable", **reader),
        m.facts(status="not_covered", **reader),
    ):
        for statement in statements(found):
            yield from (*statement.forms, *statement.squeezed)
    yield from (m.reply(found, f"{{{name}}}") for name in phrasebook.built_in())
    yield from (fixed.say(name, found.reader) for name in get_args(fixed.Fixed))


def lettering(language):
    layers = [
        scenes.layer(Evacuations, scenes.frame([scenes.square(-90, 0, 40)], level="order")),
        scenes.fires(scenes.square(90, 0, 30), name="Alder", acres=1240.0, contained=10.0),
        scenes.trail(LineString([scenes.at(0, -300), scenes.at(0, 300)]), name="PCT"),
        scenes.layer(Smoke, None, status="unavailable"),
    ]
    scene = scenes.fixed(*layers, sample=True, language=language, place=scenes.place("Etna"))
    with Mirror() as mirror, tempfile.TemporaryDirectory() as folder:
        serve_tiles(mirror)
        cartographer = Cartographer(Settings(data_dir=folder, feed_mirror=mirror.url))
        with mock.patch.object(text, "_sprite", wraps=text._sprite) as drawn:
            cartographer.draw(scene)
        cartographer.close()
    return [call.args[0] for call in drawn.call_args_list]


if __name__ == "__main__":
    language = sys.argv[1]
    texts = [*wordings(language=language)]
    texts += wordings(language=language, device="satellite", units="km")
    print(json.dumps({"texts": texts, "map": lettering(language)}))
