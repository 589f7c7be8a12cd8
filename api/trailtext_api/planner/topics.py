"""What can be asked about a place, and the tools that each topic needs."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    cue: re.Pattern[str]
    tools: tuple[str, ...]
    """Each takes a `location`."""


def cue(words: str) -> re.Pattern[str]:
    """Whole words, in a text that is in lower case and has no accents or apostrophes."""
    return re.compile(rf"\b(?:{words})\b")


FIRES = "retrieve_wildfire_layer"
HEAT = "retrieve_hotspot_layer"
ALERTS = "retrieve_alert_layer"

TOPICS = {
    "fires": Topic(
        cue(
            r"(?:wild ?|forest |brush |bush)?fires?|burning|flames?|blazes?|(?:prescribed|planned"
            r"|controlled) burns?|incendios?(?: forestal(?:es)?)?|fuegos?|llamas|quemas?|quemando"
        ),
        (FIRES,),
    ),
    "sighting": Topic(
        cue(
            r"(?:smell\w*|see|seeing|saw|big|huge|black|column of|plume of|lots? of)"
            r"(?: (?:a|of|some|like|big|lot|lots))* smoke|smoke (?:column|plume|rising|coming)s?"
            r"|(?:huele a|olor a|veo|vemos|columna de) (?:mucho )?humo|glow"
        ),
        (FIRES, HEAT),
    ),
    "smoke": Topic(cue(r"smoke|smoke?y|haze|hazy|humo"), (FIRES, "retrieve_smoke_layer")),
    "density": Topic(cue(r"heat ?map|density|mapa de calor"), (FIRES, "retrieve_heatmap_layer")),
    "heat": Topic(
        cue(r"hot ?spots?|(?:satellite )?heat|viirs|firms|(?:puntos|focos) de calor"), (FIRES, HEAT)
    ),
    "air": Topic(
        cue(r"air(?: quality)?|aqi|pm ?2\.?5|breathe|(?:calidad del )?aire|respirar"),
        ("get_air_quality", "retrieve_smoke_layer"),
    ),
    "weather": Topic(
        cue(
            r"weather|forecast|winds?|windy|gusts?|rain|raining|snow|snowing|(?:thunder)?storms?"
            r"|lightning|temps?|temperatures?|clima|tiempo|pronostico|vientos?|lluvia|llover"
        ),
        ("get_forecast", ALERTS),
    ),
    "alerts": Topic(cue(r"red flags?|bandera roja"), (ALERTS,)),
    "closures": Topic(
        cue(r"closures?|closed|open|reopened|detours?|cierres?|cerrad[oa]s?|abiert[oa]s?"),
        ("retrieve_closure_layer", FIRES),
    ),
    "evacuation": Topic(
        cue(
            r"evacs?|evacu\w+(?: orders?)?|orden(?:es)?|(?:need|have|time) to (?:leave|get out)"
            r"|should (?:i|we) leave|(?:que|debemos|debo) (?:salir|irnos)"
        ),
        ("retrieve_evacuation_layer", ALERTS, FIRES),
    ),
}
"""A cue takes its words from those below it, so "smell smoke" is not also "smoke"."""
