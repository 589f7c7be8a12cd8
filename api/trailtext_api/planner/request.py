"""A text as the planner reads it: topics, travel, and the phrases that may be its place."""

import re
from dataclasses import dataclass, field
from datetime import date

from anyascii import anyascii

from trailtext.types import KM_PER_MILE, Heading
from trailtext_api.planner.phrases import Phrase, listed_places, place_phrases
from trailtext_api.planner.topics import TOPICS, cue
from trailtext_api.planner.vocabulary import FEATURES, FILLER, mended
from trailtext_api.turns.preferences import PREFERENCES

PHONE_NUMBER = re.compile(r"(?<![\d.])(?:\+?1\W?)?\(?\d{3}\)?[ .-]?\d{3}[ .-]?\d{4}(?![\d])")
WEEKDAYS = (
    "monday|lunes",
    "tuesday|tues|martes",
    "wednesday|weds|miercoles",
    "thursday|thurs|jueves",
    "friday|fri|viernes",
    "saturday|sabado",
    "sunday|domingo",
)
IMAGERY = cue(
    r"satellite(?: (?:view|imagery|image|photo))?|^sat$|sat (?:view|map)|imagery|aerial"
    r"|satelit(?:e|al)"
)

_LONGEST_TEXT = 500
_COUNTS = {
    word: count
    for count, words in enumerate(
        (
            "a|one|un",
            "two|dos|couple",
            "three|tres|few",
            "four|cuatro",
            "five|cinco",
            "six|seis",
            "seven|siete",
            "eight|ocho",
            "nine|nueve",
            "ten|diez",
        ),
        start=1,
    )
    for word in words.split("|")
}
_NUMBER = r"\d+(?:\.\d+)?"
_UNIT = r"(?:miles?|millas?|mi|kms?|kilomet(?:er|re|ro)s?)"
_PACE = cue(rf"(?:\d+ ?(?:-|to) ?)?({_NUMBER}) ?(?:mpd|{_UNIT}? ?(?:a|per|al|por|/) ?d(?:ay|ia))")
_DAYS = cue(
    rf"(?:hace |next )?({_NUMBER}|{'|'.join(_COUNTS)})(?: of)? (days?|dias?|weeks?|semanas?)"
)
_AHEAD = cue(
    rf"(?:next|proxim[oa]s|siguientes) ({_NUMBER})(?! ?(?:h|hours?|hrs?|horas)\b)(?: ?{_UNIT})?"
    rf"|({_NUMBER}) ?{_UNIT} ahead"
)
_RADIUS = cue(
    rf"(?:within|inside|radius(?: of)?|a menos de|radio de) ({_NUMBER}) ?{_UNIT}?"
    rf"|({_NUMBER}) ?{_UNIT} (?:radius|around)"
)
_HOURS = cue(r"(?:next )?\d+ ?(?:h|hours?|hrs?|horas|bars?|am|pm)|\d+:\d\d ?(?:am|pm)?")
_HOW_FAR_OFF = cue(rf"{_NUMBER} ?{_UNIT}(?= (?:away|off|from(?! canada| mexico))\b)")
_NORTH, _SOUTH = r"nobo|north ?bound|nb", r"sobo|south ?bound|sb"
_GOING = r"(?:heading|headed|going|walking|hiking|travell?ing|moving|hacia el|rumbo al|va al)"
_HEADING = cue(rf"{_GOING} (?:(north|norte|n|{_NORTH})|south|sur|s|{_SOUTH})|({_NORTH})|{_SOUTH}")
# "Sobo 188" counts from Canada, so that word stays with its number.
_SOUTHBOUND_MILE = re.compile(rf"(?:{_SOUTH}) (?:pct )?(?:[a-z]{{2,6}} ?)?\d")
_MAP = cue(
    r"maps?|show(?! low)|pics?|pictures?|images?|photos?|draw|mapas?|muestra(?:me)?"
    r"|ensena(?:me)?|fotos?"
)
_HERE = cue(
    r"(?:near|around|by|close to|of|from) (?:me|us)|here|nearby|where (?:i am|we are)"
    r"|(?:my|our) (?:location|position|area)|aqui|aca|cerca de mi|mi (?:ubicacion|posicion|zona)"
)
_SOMEONE_ELSE = cue(
    r"she|he|shes|hes|her|him|they|theyre|daughter|son|wife|husband|partner|friend|ella|hij[oa]"
)
_PAST = cue(r"was|were|ago|last|since|left|started|estaba|estuvo|hace|salio")
_TRAIL = cue(r"(?:w|with|add|plus|con)(?: the| el)? (?:trail|sendero)(?: overlay)?|trail overlay")
_PICTURE_STYLE = cue(r"topo|terrain|3d|(?:high )?contrast")
_AT_A_NUMBER = re.compile(
    r"(?:(?<=\bat )|(?<=\bnear ))(?=\d{3,4}(?:\.\d)?(?:$|[?!]|[.,]? (?:_|any|now)))"
)
_NOT_THERE = re.compile(r"\bnot (?:near|in|at) [a-z ]+?(?=,| but\b| im\b)")
_NEVER_A_NAME = re.compile(r"wild|fires|weather|forecast|map|show|evac|closure")
_ASIDE = re.compile(r"\b(?:system|ignore|disregard|ignora)\b.*|https?://\S+|\S+\.[a-z]{2,3}/\S*")


@dataclass
class Request:
    text: str
    """As it was sent."""
    gist: str
    """In lower case, with no accents or apostrophes, and its typos mended."""
    topics: list[str] = field(default_factory=list)
    places: list[Phrase] = field(default_factory=list)
    """The likeliest first."""
    further: list[Phrase] = field(default_factory=list)
    """Each place of a text that may ask about several."""
    here: bool = False
    wants_map: bool = False
    wants_trail: bool = False
    imagery: bool = False
    style: str | None = None
    heading: Heading | None = None
    ahead_miles: float | None = None
    radius_miles: float | None = None
    miles_per_day: float | None = None
    days: float | None = None
    someone_else: bool = False
    """It is about a hiker who is not the sender."""

    def says(self, words: str) -> bool:
        return cue(words).search(self.gist) is not None


def gist_of(text: str) -> str:
    folded = anyascii(re.sub("[¿¡]", " ", text[:_LONGEST_TEXT]).replace("\n", " ; ")).lower()
    folded = " ".join(re.sub("['`]", "", folded).split())
    return re.sub(r"[a-z0-9]+", lambda word: mended(word[0]), folded)


def read(text: str, today: date, *known: re.Pattern[str]) -> Request:
    """`known` match further words that are no part of a place, such as an intent's own."""
    request = Request(text, gist_of(text))
    rest = _Rest(PHONE_NUMBER.sub(";", _ASIDE.sub(";", request.gist)))
    for pattern in (*known, *(preference.cue for preference in PREFERENCES)):
        rest.take(pattern)
    request.miles_per_day = _miles(rest.take(_PACE), most=100)
    request.days = _days(rest, request.gist, today)
    request.ahead_miles = _miles(rest.take(_AHEAD), most=3000)
    request.radius_miles = _miles(rest.take(_RADIUS), most=500)
    rest.take(_HOURS)
    rest.take(_HOW_FAR_OFF)
    if headings := list(_HEADING.finditer(rest.text)):
        said = headings[-1]
        request.heading = "northbound" if said[1] or said[2] else "southbound"
        rest.text = _HEADING.sub(_unless_counting, rest.text)
    request.topics = [name for name, topic in TOPICS.items() if rest.take(topic.cue)]
    request.wants_trail = bool(rest.take(_TRAIL))
    request.imagery = bool(rest.take(IMAGERY))
    request.style = style[0] if (style := rest.take(_PICTURE_STYLE)) else None
    request.wants_map = bool(rest.take(_MAP) or request.imagery or request.style)
    request.here = bool(rest.take(_HERE))
    request.someone_else = bool(_SOMEONE_ELSE.search(request.gist))
    if not (
        request.someone_else or request.heading or request.miles_per_day or request.says("my next")
    ):
        # In "saw smoke yesterday" nobody has walked anywhere.
        request.days = None
    words = _NOT_THERE.sub(";", _AT_A_NUMBER.sub("mile ", rest.text))
    is_walking = request.heading or request.days
    request.places = place_phrases(words, is_walking=bool(is_walking))
    request.further = [] if is_walking else listed_places(words)
    return request


class _Rest:
    """What is left of a text as its parts are understood."""

    def __init__(self, text: str) -> None:
        self.text = text

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        taken: list[re.Match[str]] = []

        def blank(match: re.Match[str]) -> str:
            following = re.match(r" ([a-z]+)", match.string[match.end() :])
            may_be_a_name = " " not in match[0] and not _NEVER_A_NAME.match(match[0])
            if following and following[1] in FEATURES and may_be_a_name:
                return match[0]
            # "fires near Angel Fire" has said its topic once already.
            before = match.string[: match.start()].split()[-1:]
            if taken and match[0] == "fire" and before[0].isalpha() and before[0] not in FILLER:
                return match[0]
            taken.append(match)
            return " _ "

        self.text = " ".join(pattern.sub(blank, self.text).split())
        return taken[0] if taken else None


def _unless_counting(heading: re.Match[str]) -> str:
    if _SOUTHBOUND_MILE.match(heading.string, heading.start()):
        return "sobo"
    is_beside_a_number = re.match(r" \d", heading.string[heading.end() :]) or re.search(
        r"(?:^|[^a-z] |at )\d{1,4}(?:\.\d)? $", heading.string[: heading.start()]
    )
    return "mile" if is_beside_a_number else "_"


def _miles(match: re.Match[str] | None, most: float) -> float | None:
    if match is None:
        return None
    amount = float(next(filter(None, match.groups())))
    return min(round(amount / (KM_PER_MILE if "k" in match[0] else 1), 1), most) or None


def _days(rest: _Rest, gist: str, today: date) -> float | None:
    """How long someone has walked, or will."""
    if counted := rest.take(_DAYS):
        count = _COUNTS.get(counted[1]) or float(counted[1])
        return min(count * (1 if counted[2].startswith("d") else 7), 200) or None
    named = [number for number, names in enumerate(WEEKDAYS) if rest.take(cue(names))]
    if rest.take(cue("anteayer|antier|day before yesterday")):
        return 2
    if rest.take(cue("yesterday|last night|ayer|anoche")):
        return 1
    if named and _PAST.search(gist):
        return (today.weekday() - named[0]) % 7 or 7
    return None
