"""Whether a text is in English or Spanish, from words that only one of them uses.

Words common in place names (los, las, el, del, de, rio, the, of, lake, lost) and those that
are also state codes (in, or, me, mi, la, al, hi, ok) count for neither.
"""

import re
from typing import Literal

from trailtext.reading.keywords import vocabulary, words_of

Language = Literal["en", "es"]


_ENGLISH = vocabulary(
    """
    about add ahead alert alerts am an and any anything are around at bleeding burning by can
    cannot cant close closed closest could did do does doing dont english evacuate evacuation far
    fires for forget from get going have hello help here how hows hurt i if im injured is it its
    many map miles much my near nearby nearest need not now on only open our out please pls safe
    see send should show smoke stuck text thank thanks that there they this to today tomorrow
    tonight trapped us was watch we weather were what whats when where wheres which who why
    wildfire wildfires will with yes you your
    """
)
_SPANISH = vocabulary(
    """
    acerca acercar ahora aire alerta alertas algo algun alguna aqui atrapada atrapadas atrapado
    atrapados auxilio avisa avisame avisos ayuda ayudame ayudar ayudenme ayudennos calidad cerca
    cercano cerrado clima como con cual cuando cuanto cuantos dame debemos debo desde dias dime
    donde emergencia en envia enviame es espanol esta estamos estan este esto estoy evacuacion
    evacuar favor fuego fuegos gracias hacia hasta hay herida herido heridos hola hoy humo incendio
    incendios lejos llamas lluvia manana manda mandame mapa milla millas muestra muestrame muy
    necesitamos necesito noches nos nuestra olvidame olvidar para parar peligro perdida perdido
    perdidos pero podemos por porfa pronostico puede puedes puedo que quema quemando quiero respira
    salir satelite se seguro sendero si socorro tardes tenemos tengo texto tiempo tiene un una veo
    viento ya
    """
)
# Spanish by themselves, but also on the map of the western states.
_ALSO_PLACES = vocabulary("perdido perdida socorro")
_ASKS_FOR: dict[str, Language] = {
    "in spanish": "es",
    "en espanol": "es",
    "in english": "en",
    "en ingles": "en",
}


def find_language(text: str) -> Language | None:
    """None when the text does not show it, so that conversation keeps its language."""
    words = words_of(" ".join(piece for piece in text.split() if "/" not in piece))
    if asked := _ASKS_FOR.get(" ".join(words[-2:])):
        return asked
    english = sum(word in _ENGLISH for word in words)
    spanish = len(re.findall("[¿¡]", text)) + sum(
        word in _SPANISH and not (english and word in _ALSO_PLACES) for word in words
    )
    if english == spanish:
        return None
    return "en" if english > spanish else "es"
