"""Whether each name, figure and direction in a draft belongs to what it is said of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from trailtext.hazards import FIRE_KINDS
from trailtext_api.planner.vocabulary import FILLER
from trailtext_api.turns.check.evidence import Evidence, Subject
from trailtext_api.turns.check.figures import COMPASS, Figure, compass, figures_in, in_digits
from trailtext_api.turns.facts import Facts

_KIND_WORDS = {
    "heat": r"heat|hot ?spots?|calor|detections?",
    "closure": r"closed|closures?|cerrad[oa]|cierres?",
    "order": r"evacua\w+|evac",
    "alert": r"red flag|weather (?:alert|watch)|advisory|bandera roja",
    "road": r"road|carretera",
}
_A_FIRE = re.compile(r"(?i)\b(?:(?:wild)?fire|blaze|burn|incendio|fuego|quema)\b(?! data)")
_FIRE_NAME = re.compile(
    r"\b([A-Z0-9][\w'-]*) (?:Fire|FIRE|fire|Wildfire|wildfire|Complex)\b"
    r"(?! (?:[Ww]eather|[Ss]ervice|[Dd]ata|[Dd]ep|[Dd]anger|[Cc]losure|[Ii]nfo|[Mm]ap|[Cc]heck))"
    r"|\b[Tt]he (?:[a-z]+ (?=creek|lake|ridge|peak))?([a-z]+) fire\b(?! (?:data|feed|service))"
    r"|\b([A-Z][\w'-]*) (?:is|was) (?:\w+ )?(?:burning|ablaze|on fire)\b"
    r"|\b[Ii]ncendio (?:de |del )?([A-Z][\w'-]+)"
)
_NO_NAME = FILLER | set(
    """
    big biggest large larger largest small smaller smallest second third mapped unmapped unnamed
    named known listed planned prescribed another nearer local cal forest brush sample one two live
    """.split()  # noqa: SIM905
)
_NOT_FOUND = re.compile(
    r"(?i)n.?t (?:find|see|listed)|cannot find|\bno\b.*\b(?:listed|named|called)"
    r"|no hallo|no encuentro"
)
_DENIAL = re.compile(r"(?i)\bno (?:\w+ ){0,2}(?:(?:wild)?fires?|incendios?)\b[^,;]*$")
_EXAMPLE = re.compile(r"(?i)\be\.?g\b|\blike\b|\btry\b|example|ejemplo|pruebe|\bsend\b|\benvi[ae]")
_BEARING = re.compile(
    rf"(?i)\b(?:to (?:the|your)|is|lies|just|due|al) ({COMPASS})\b(?!-| ?bound)|\b({COMPASS}) of\b"
)
_OBSERVED = re.compile(
    r"(?i)(?:mapped|observed|seen|updated|mapeado|visto)(?: at| a las?| today| hoy)* $"
)
_WIND = re.compile(
    rf"(?i)\b(?:winds?|vientos?)\b[^.;]*?\b(?:from|out of|del) (?:the )?({COMPASS})\b"
)
_MOVING = re.compile(
    r"(?i)(?:going|heading|headed|walking|hiking|va|winds?|vientos?)\b[^.,]{0,12}$"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[ap]\.m\.)(?<!\bMt\.)(?<!e\.g\.)\s+|\n")
_ALIKE = {
    "scope": ("scope", "distance"),
    "count": ("count", "number"),
    "number": ("number", "mile", "count", "scope", "speed", "temperature", "size", "percent"),
}


@dataclass(frozen=True)
class _Mention:
    at: int
    subjects: list[Subject]
    is_fire: bool


def sentences(draft: str) -> list[str]:
    return _SENTENCE_END.split(draft)


def misattributed(draft: str, facts: Facts, evidence: Evidence) -> Iterator[str]:
    """A reason for each fault."""
    counts = _counts(draft, facts)
    carried: list[_Mention] = []
    for sentence in sentences(draft):
        mentions, masked = _mentions(in_digits(sentence), evidence)
        yield from _unknown_fires(masked, facts, evidence)
        if not mentions and not carried and _A_FIRE.search(masked):
            nearest = sorted(evidence.fires, key=lambda s: s.hazard.miles if s.hazard else 0)
            mentions = [_Mention(0, nearest[:1], True)]
        figures = figures_in(re.sub(r"^\d[.)] ", "   ", masked))
        for figure in figures:
            about = _about(figure, mentions, carried)
            figure = _towards_the_fire(figure, masked, mentions)
            known = [known for subject in about for known in subject.figures]
            is_observation = about and _OBSERVED.search(masked[: figure.at])
            if not is_observation or not any(k.kind == figure.kind for k in known):
                known += [*evidence.common, *counts]
            is_of_a_hazard = any(subject.hazard for m in mentions for subject in m.subjects)
            if not is_of_a_hazard or figure.kind in ("speed", "temperature", "count", "number"):
                known += evidence.loose
            is_example = (
                not mentions and figure.kind in ("mile", "degrees") and _EXAMPLE.search(masked)
            )
            # How far "no fires" may be said to reach is for the check of that claim.
            is_denial = figure.kind == "scope" and _DENIAL.search(masked[: figure.at])
            if not (is_example or is_denial) and not any(_agrees(figure, other) for other in known):
                said = " ".join(filter(None, (figure.text, figure.way)))
                yield f"No result gives {said!r} for what it is said of."
        yield from _bearings(masked, mentions, carried, facts)
        carried = mentions or carried


def _mentions(sentence: str, evidence: Evidence) -> tuple[list[_Mention], str]:
    """What a sentence speaks of, in order, and the sentence with those names blanked."""
    mentions: list[_Mention] = []

    def blank(match: re.Match[str]) -> str:
        return "_" * len(match[0])

    names = {subject.name for subject in evidence.subjects if subject.name}
    for name in sorted({*names, *evidence.labels}, key=len, reverse=True):
        named = [subject for subject in evidence.subjects if subject.name == name]
        # A town and a fire may share a name, and a fire may be called Ridge or Road.
        is_fire = any(subject.kind in FIRE_KINDS for subject in named)
        for match in re.finditer(rf"(?i)\b{re.escape(name)}\b( fire\b| complex\b)?", sentence):
            says_fire = match[1] or re.search(r"(?i)(?:incendio|burn) $", sentence[: match.start()])
            is_place = name in evidence.labels and not says_fire
            if is_fire and not says_fire and match[0].islower():
                continue
            if named and not (is_fire and is_place):
                mentions.append(_Mention(match.start(), named, is_fire))
            elif not named and says_fire:
                continue
            if not any(re.search(words, name, re.I) for words in _KIND_WORDS.values()) or named:
                sentence = sentence[: match.start()] + blank(match) + sentence[match.end() :]
            else:
                sentence = sentence.replace(match[0], re.sub(r"\d", "_", match[0]))
    for kind, words in _KIND_WORDS.items():
        subjects = [subject for subject in evidence.subjects if subject.kind == kind]
        for match in re.finditer(rf"(?i)\b(?:{words})\b", sentence):
            mentions.append(_Mention(match.start(), subjects, False))
    sentence = re.sub(r"(?i)\b(?:PM ?2\.5|level [123]|nivel [123]|NOAA-2\d)\b", blank, sentence)
    return sorted(mentions, key=lambda mention: mention.at), sentence


def _about(figure: Figure, mentions: list[_Mention], carried: list[_Mention]) -> list[Subject]:
    """What was last named before it in its sentence; else next named; else last named at all."""
    if figure.kind in ("size", "percent"):
        mentions, carried = ([m for m in each if m.is_fire] for each in (mentions, carried))
    before = [mention for mention in mentions if mention.at <= figure.at]
    # In "1,240-acre Alder Fire" the figure comes just before its name.
    next_to = [m for m in mentions if m.at == figure.at + len(figure.text) + 1]
    chosen = next_to or before[-1:] or mentions[:1] or carried[-1:]
    return chosen[0].subjects if chosen else []


def _towards_the_fire(figure: Figure, masked: str, mentions: list[_Mention]) -> Figure:
    """ "You are 8 miles NW of the Alder Fire" says that the fire is SE."""
    if not (figure.way and mentions and mentions[0].is_fire):
        return figure
    between = masked[figure.at + len(figure.text) : mentions[0].at]
    if not re.fullmatch(rf"(?i) (?:al )?(?:{COMPASS}) (?:of(?: the)?|del incendio) ", between):
        return figure
    return replace(figure, way=figure.way.translate(str.maketrans("NSEW", "SNWE")))


def _agrees(said: Figure, known: Figure) -> bool:
    if known.kind not in _ALIKE.get(said.kind, (said.kind,)):
        return False
    if said.way and said.way != known.way:
        return False
    is_elsewhere = known.from_mile is None or abs((said.from_mile or 0) - known.from_mile) >= 1
    if said.from_mile is not None and is_elsewhere:
        return False
    return abs(said.value - known.value) <= said.slack


def _counts(draft: str, facts: Facts) -> list[Figure]:
    counts: set[int] = set()
    for site in facts.sites:
        if site.proximity and (total := site.proximity.fire_count):
            named = len(site.named_in(draft))
            counts |= {total, total - named, total - len(site.of_kind("planned_burn"))}
            counts |= {len(site.of_kind("planned_burn"))} - {0}
    return [Figure("count", count) for count in counts]


def _unknown_fires(masked: str, facts: Facts, evidence: Evidence) -> Iterator[str]:
    """The names of this turn's fires have been blanked, so any that is left is some other."""
    shown = " ".join(str(call.result) for call in facts.calls if call.name == "view_map")
    choices = " ".join(str((call.result or {}).get("choices")) for call in facts.calls)
    for match in _FIRE_NAME.finditer(masked):
        name = next(filter(None, match.groups()))
        if name.lower() in _NO_NAME or name[0].isdigit() or name in shown + choices:
            continue
        is_short_for = any(name in (fire.name or "").split()[:1] for fire in evidence.fires)
        is_denied = name.lower() in facts.inbound.text.lower() and _NOT_FOUND.search(masked)
        if not (is_denied or is_short_for):
            yield f"No result names a fire {name!r}."


def _bearings(
    masked: str, mentions: list[_Mention], carried: list[_Mention], facts: Facts
) -> Iterator[str]:
    """Directions that come with no distance, and the wind's."""
    for match in _BEARING.finditer(masked):
        before = masked[: match.start()]
        if re.search(r"(?i)\d ?[a-z]+ (?:away )?(?:to the )?$", before) or _MOVING.search(before):
            continue
        said = Figure("distance", 0, way=compass(match[1] or match[2]), at=match.start())
        about = _about(replace(said, text=match[0]), mentions, carried)
        ways = {figure.way for subject in about for figure in subject.figures}
        if about and said.way not in ways:
            yield f"No result gives the direction {said.way} for what it is said of."
    if wind := _WIND.search(masked):
        winds = re.findall(r"'windFrom': '(\w+)'", str([call.result for call in facts.calls]))
        if not any(compass(wind[1]) in (way, way[1:], way[0]) for way in winds):
            yield f"No forecast has wind from {compass(wind[1])}."
