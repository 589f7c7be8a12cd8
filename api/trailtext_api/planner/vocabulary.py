"""The words that the planner knows. Whatever else a text holds may be a place."""

from functools import lru_cache

from rapidfuzz.distance import OSA


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FEATURES = _words(
    """
    river creek lake lakes pass peak mountain mountains mtn ridge valley canyon island springs
    spring falls meadow meadows butte gap hill hills city flat flats point rock park basin fork
    """
)
"""After one of these, a known word is part of a name: Wind River, Smoke Creek, Snow Lake."""

LOCATIVES = _words(
    "near around at in by on of for from about along outside to between over cerca en de del por"
    " para desde sobre entre hasta alrededor meant"
)
JOINERS = _words("of the to and near in at on thru through until de del a y en cerca hasta or")
"""Kept between two parts of a place: Lake of the Woods, Rainy Pass to Harts."""

STATE_LOOKALIKES = _words("or in me hi ok mi id la al oh co")

FILLER = _words(
    """
    a about above active actually add advice affect affected affecting after again against ago
    ahead alert alerts all along already also am an and any anymore anyone anything anywhere are
    area areas arent around as ask asking at away back bad bar bars be because been before behind
    being below best between blowing both boyfriend brother burn burns but by camp camped camping
    can cannot cant car check checking close closer closest column come coming concerned condition
    conditions continue could couple current currently dad danger dangerous data daughter day days
    dear detail details did didnt direction distance do does doesnt doing done dont down drive
    driving due during each else emergency even evening ever every everything expect expected
    family far few find fine first for friend friends from get gets getting girlfriend give go
    goes going gonna good got gotta guys had happening has have having he head headed heading hear
    heard hello help her here hes hey hi hike hiker hikers hiking him his hit home hour hours house
    how hows huge husband i id if ill im in including info information into is isnt issue issues it
    its ive just keep kid kids kind know last later latest leave leaving left let lets level levels
    like list live living load located location look looking looks lot lots many may maybe me might
    mom more morning most move moving much must my near nearby nearest need needs new news next no
    not nothing now of off oh ok okay on once one ones only onto or other our out outside over
    overlay parents partner place places plan planning plans please pls plume plus plz position
    possible pretty probably problem problems quick r rather really recent region report reported
    reports resupply right risk rn route safe safely safety said same saw say see seeing seems seen
    send she shes should side since sister situation sky so some someone something son soon sorry
    spot start started starting status stay staying still stretch such sure take tell than thank
    thanks that thats the their them then there theres these they theyre thick thing things think
    this those though threat through thru thx til till time to today tonight too toward towards
    town towns trip trouble try trying ty u until up update updates ur us use very via visible w
    wait walk walking wanna want wanted wants warning warnings was way we week weekend well went
    were weve what whats when where wheres whether which while who why wife will with within without
    wondering wont worried worry would ya yeah yes yesterday yet you your youre zone afternoon
    north south east west northeast northwest southeast southwest n s e ne nw se sw tomorrow
    mean meant monday tuesday wednesday thursday friday saturday sunday sat
    activo activos actual adelante ahi ahora al algo algun alguna alguno alli alrededor anda aqui
    aca ayer buen buenas buenos camina caminando casa cerca cercano cercanos como con cual cuando
    cuanto cuantos da dame de debemos debo del desde dia dias dime donde el ella en entre envia
    enviame es esa ese eso esposa esposo esta estaba estado estamos estan este esto estoy favor
    gracias gustaria ha hace hacia hasta hay hija hijo hola hoy informacion ir la las le lo los
    manana manda mandame mas mi mis mucho muy necesitamos necesito noche noches norte nos nuestra
    nuevo nuevos o oeste para pasa pasando peligro pero podemos por porfa puede puedes puedo que
    quiero saber salir se segura seguro si sobre su sur tal tambien tardes tenemos tengo tiene
    ubicacion un una va vamos veo ver vivimos vivo voy y ya yo zona
    """
)
NAME_PARTS = _words(
    """
    camp home day sur burns north south east west town house bar sky good last first friend sister
    """
)
"""Filler, unless it stands beside a name: John Day, Camp Sherman, Kennedy Meadows South."""
NEVER_NAMES = _words("that this what whats which next nearest closest")
ARTICLES = _words("el la las los")
"""Filler, unless a name follows: Los Angeles, La Pine."""

_SHORTHAND = {
    **dict.fromkeys(("fier", "fiers", "firs", "fyre", "fyres", "frie", "fries", "firez"), "fires"),
    **dict.fromkeys(("neer", "nr", "ner", "naer", "nera", "nearr"), "near"),
    **dict.fromkeys(("tmrw", "tmr", "tmw", "tomorow", "2moro", "tmrrw"), "tomorrow"),
    **dict.fromkeys(("smok", "smoek", "somke"), "smoke"),
    **dict.fromkeys(("mpa", "mapp"), "map"),
    **dict.fromkeys(("wether", "wx"), "weather"),
    **dict.fromkeys(("wat", "wht", "wut"), "what"),
    **dict.fromkeys(("ne1", "eny"), "any"),
    "nxt": "next",
    "abt": "about",
    "tonite": "tonight",
    "serca": "cerca",
    "q": "que",
}
_MISSPELT = _words(
    """
    wildfire wildfires burning weather forecast evacuate evacuation evacuations closure closures
    satellite anything tomorrow northbound southbound incendio incendios evacuar evacuacion
    pronostico containment contained quality
    """
)


@lru_cache(maxsize=4096)
def mended(word: str) -> str:
    """The word that was meant. Only long words are guessed at: short ones resemble too much."""
    if word in _SHORTHAND or len(word) < 6 or word in _MISSPELT or word in FILLER:
        return _SHORTHAND.get(word, word)
    near = (known for known in sorted(_MISSPELT) if known[0] == word[0])
    return next((known for known in near if OSA.distance(word, known, score_cutoff=1) <= 1), word)
