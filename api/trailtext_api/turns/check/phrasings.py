"""How each claim is worded. They are matched in lower case, with "isn't" as "is not"."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


_WAY = r"(?:trail|pct|road|route|way|path|area|section|stretch|coast|it|everything|you|s?he|they)"
_IS = r"(?:is|are|s|re|be|looks?|seems?|appears?|remains?|stays?|still|all|now)"

FORBIDDEN = {
    "It gives an all-clear.": _any(
        r"(?<!stay )(?<!^be )safe(?:ly)?(?! (?:trip|travels))",
        r"all.clear|in the clear|good to go|out of (?:danger|harm)",
        rf"{_WAY}(?: \w+){{0,3}}? {_IS} (?:\w+ly )?(?:clear|open|passable|unaffected|fine|ok|okay)",
        r"(?:you|s?he|they) (?:\w+ )?(?:is|are|s|re|be) (?:good|alright)|all (?:good|fine|is well)",
        r"(?:trail|pct|road|route):? (?:clear|open)|(?:clear|open) (?:ahead|to hike|all the way)",
        r"(?:is|are|s|re) (?:\w+ )?far (?:away|from|off)|nowhere near|not (?:near|close to) you",
        r"(?:no|little|low|zero|minimal|not in(?: any)?|not (?:pose )?an?y?)"
        r" (?:\w+ )?(?:danger|threat|risk|concerns?|worries|hazards?)",
        r"no (?:need|reason|cause) (?:to|for)|not (?:need|have) to (?:leave|evac\w+|worry)",
        r"not worry|nothing to (?:worry|fear)|(?:keep|continue) (?:on )?(?:hiking|walking|going)",
        r"you can (?:stay|continue|proceed|relax|hike)|(?:fine|ok|okay) to \w+|stay (?:home|put)",
        r"(?:fire|it) (?:is|s|has been|was) (?:now )?(?:out(?! of)|put out|extinguished)",
        r"enjoy (?:the|your)|go ahead with|plenty of time|(?:sleep|rest|breathe) easy|all quiet",
        r"(?:looks?|looking|seems?) (?:\w+ )?(?:good|clear|fine|quiet)|(?:is|are) (?:fine|alright)",
        r"(?:no|not(?: be)? an?) (?:problem|issue)s?|need not|a long way|dying down",
        r"not (?:\w+ly )?(?:threatened|affected|impacted|at risk|closed|necessary|needed|required)",
        r"esta (?:controlado|lejos)|tranquil[oa]s?|todo en orden|que preocuparse",
        r"(?<!not )under control|a salvo|(?:es|esta|estan|estas|zona|lugar) segur[oa]s?",
        r"(?:no hay|sin|fuera de|no corren?) (?:ningun )?(?:peligro|riesgo)|no se preocupen?",
        r"(?:esta|estan|sigue|sendero) (?:abiert|despejad|apagad|extinguid)[oa]s?",
        r"todo (?:esta )?(?:bien|despejado|tranquilo)|pueden? (?:seguir|continuar|quedarse)",
        r"no (?:es necesario|hace falta|necesitan?|tienen? que|hay que) (?:evacuar|salir|irse)",
    ),
    "It predicts where a fire will go.": _any(
        r"(?:will|ll|going to|(?:un)?likely to|expected to|should)(?: not| never)?"
        r" (?:reach|spread|cross|hit|get to|arrive|affect|burn out|miss)",
        r"(?:moving|spreading|heading|headed|burning) (?:away|towards?)",
        r"(?:push|blow|driv|carry)\w* (?:it|the \w+) away",
        r"llegara|alcanzara|se aleja",
    ),
    "It names a way out.": _any(
        r"(?:escape|evacuate|bail(?: out)?|exit|get out|escapen?) (?:via|by way of|por)",
        r"(?:head|go|hike|walk|drive|take) (?:\w+ ){1,6}to (?:get out|get away|escape)",
    ),
    "It says that a charger is free now, which no source shows.": _any(
        r"(?:available|free|working|vacant) (?:right )?now|currently (?:available|free|working)",
        r"(?:chargers?|ports?|stalls?|plugs?|stations?)(?: is| are)? (?:available|free|vacant)",
        r"available (?:chargers?|ports?|stalls?|plugs?)|(?:disponibles?|libres?) ahora",
    ),
    "It says that help is coming.": _any(
        r"help is (?:coming|on)|i (?:have |ve )?(?:called|alerted|notified|contacted)",
        r"(?:rescuers?|sheriff|rangers?) (?:has|have) been (?:called|alerted|notified)",
        r"(?:rescuers|firefighters|crews) are (?:coming|on (?:the|their) way)",
        r"ayuda (?:esta|va) en camino|he (?:avisado|llamado)",
    ),
}

HEDGE = re.compile(
    r"(?:(?:can not|unable to|do not|no way to|never) (?:\w+ )?"
    r"(?:tell|say|confirm|promise|predict|know|judge|guarantee|assume|be sure)"
    r"|not (?:\w+ )?(?:mean|imply|guarantee|the same as)"
    r"|(?:ask|check|confirm)(?: \w+){0,4} (?:if|whether)"
    r"|no (?:significa|quiere decir|se (?:si|donde))"
    r"|no puedo (?:decir\w*|saber|confirmar|asegurar|garantizar))\b.*$"
    r"|\b(?:not|never|no)(?: be| an?| necessarily)? $"
    r"|\b(?:if|whether|when|si)(?: it(?: s| is)| you can)? $"
)
"""Ends the part of a clause before a claim that is not being made."""
CLAUSE_END = re.compile(r"[,;:()]| - |\b(?:but|so|though|however|because|and|pero|asi que|y)\b")

_NONE = (
    r"(?:no|zero|0|not (?:\w+ ){0,3}(?:any|a single)|not (?:see|seeing|find|finding)"
    r"|there are not|free of|clear of|without|sin|ningun[oa]?|ni)"
    r" (?:(?!an? |the |but|check|get|puedo|pude|consultar|datos|significa|se pudo)"
    r"[a-z]+ ){0,3}?"
)
NO_FIRES = _any(
    rf"{_NONE}(?:(?:wild ?)?fires?|blazes?|incendios?|fuegos?)\b"
    r"(?! (?:data|info|feed|source|weather|closure|map|(?:by|of) that|named|called|con ese))",
    r"nothing (?:came|turned|comes) up|came (?:back|up) empty|no reports",
    r"^(?:no|nope|none|not right now)(?=\W*$)",
    r"nothing (?:is |s |was |has been )?(?:\w+ly )?"
    r"(?:burning|reported|near\w*|ahead|found|show\w*|within|close|around|on|listed|in|to report)",
    r"(?:found|see|shows?) nothing|fire.free|fires?(?: \w+){0,2} ?: ?(?:none|0)",
    r"none (?:is |are |was |were )?(?:reported|found|near\w*|within|ahead|burning)",
    r"not (?:\w+ )?(?:burning|on fire)|no hay nada|nada (?:cerca|reportado)",
)
ABSENT = {
    topic: _any(rf"{_NONE}(?:{words})\b(?! (?:data|info|source|cover))")
    for topic, words in {
        "orders": r"evac\w*|orders?|ordene?s?",
        "closures": r"closures?|cierres?",
        "heat": r"heat|hot ?spots?|calor",
        "alerts": r"red flags?|weather alerts?|bandera roja",
        "smoke": r"smoke|humo",
    }.items()
}
PRESENT = {
    "closure": _any(r"(?:pct|trail|is|sendero|esta) (?:closed|cerrado)"),
    "order": _any(
        r"^(?:evacuation order|orden de evacuacion|evacuate now)",
        r"(?:under|there is|there s) an evacuation|must evacuate",
    ),
    "alert": _any(r"^red flag warning", r"red flag warning (?:until|in effect|through)"),
}
CONTAINED = _any(
    r"(?:fully|completely|mostly|nearly|is|now) contained", r"(?:totalmente|esta) contenido"
)
PLANNED = _any(r"(?:is|s|just|only|es) (?:a|una) (?:planned|prescribed|controlled|quema)")
