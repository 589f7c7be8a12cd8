"""What to ask back when a name led to no place, or to several."""

import re

from trailtext.queries.fire import DescribeFire
from trailtext.records.turn import Call
from trailtext.wording.lines import Line, Rank
from trailtext.wording.names import harmless
from trailtext.wording.voice import Voice
from trailtext_api.turns.facts import UNRESOLVED, Facts, status_of

_SECTION = re.compile(r"PCT (\w\w) Section ([\w-]+) \((.+)\)")
_TRAIL_END = re.compile(r"(.+) (ends|starts) near mile (\d+)")
_CLOSEST = re.compile(r"The closest name is (.+?)\. Ask")


def unresolved(facts: Facts) -> Call | None:
    """The call that stopped the answer: one with choices to offer, or else the first."""
    if facts.sites or any(call.finding for call in facts.calls):
        return None
    stopped = [call for call in facts.calls if status_of(call) in UNRESOLVED]
    return min(stopped, key=lambda call: status_of(call) != "ambiguous", default=None)


def question(call: Call, voice: Voice) -> Line:
    result = call.result or {}
    choices, note = result.get("choices"), result.get("note", "")
    forms = _which(choices, voice) if choices else [_not_found(call, note, voice)]
    return Line(Rank.ANSWER, forms, "always")


def _which(choices: list[str], voice: Voice) -> list[str]:
    sections = [section for choice in choices if (section := _SECTION.fullmatch(choice))]
    if len(sections) == len(choices) == 2:
        letter = sections[0][2]
        en = ", or ".join(f"{section[1]} for {section[3]}" for section in sections)
        es = ", o ".join(f"{s[1]} para {s[3].replace(' to ', ' a ')}" for s in sections)
        return [
            voice.say(
                f"There are two PCT Section {letter}s. Reply {en}.",
                f"Hay dos secciones {letter} del PCT. Responda {es}.",
            )
        ]
    head = voice.say("Which one? Reply", "¿Cuál? Responda")
    full = [
        choice if harmless(choice, 200) else voice.say("(no name)", "(sin nombre)")
        for choice in (re.split(r"[!?;:]|\. (?=[A-Z]{3})", choice)[0] for choice in choices)
    ]
    short = [re.sub(r" \(.*\)$", "", choice) for choice in full]
    forms = [
        f"{head} {'; '.join(f'{n} {name}' for n, name in enumerate(names, start=1))}."
        for names in (short[:2], short, full)
    ]
    other = voice.say("Or send its state, or coordinates.", "O envíe su estado, o coordenadas.")
    return [*forms, f"{forms[-1]} {other}"]


def _not_found(call: Call, note: str, voice: Voice) -> str:
    if end := _TRAIL_END.match(note):
        trail, verb, mile = end.groups()
        verbo = "termina" if verb == "ends" else "empieza"
        return voice.say(
            f"The {trail} {verb} near mile {mile}. Which mile did you mean?",
            f"El {trail} {verbo} cerca de la milla {mile}. ¿Qué milla quiso decir?",
        )
    if call.name == DescribeFire.tool or note.startswith("No current fire"):
        return voice.say(
            "I can't find a current fire by that name. That does not mean it is out. Send a place "
            "and I will check around it.",
            "No hallo un incendio actual con ese nombre. No significa que esté apagado. Envíe un "
            "lugar y lo consulto.",
        )
    head = voice.say("I can't find that place, so nothing was checked.", "No hallé ese lugar.")
    if closest := _CLOSEST.search(note):
        return f"{head} " + voice.say(
            f"If you mean {closest[1]}, send that; or a trail mile or coordinates.",
            f"Si es {closest[1]}, envíe ese nombre; o una milla o coordenadas.",
        )
    return f"{head} " + voice.say(
        "Send a nearby town and state, a ZIP code, a trail mile or coordinates.",
        "Envíe un pueblo cercano y su estado, un código postal, una milla o coordenadas.",
    )
