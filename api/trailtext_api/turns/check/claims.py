"""What a draft may never say, and what it may say only after a check that bears it out."""

import re
from collections.abc import Callable, Iterator

from trailtext.queries.hazard import Hazard
from trailtext.queries.place_check import Check
from trailtext.wording.names import harmless
from trailtext_api.turns.check.attribution import sentences
from trailtext_api.turns.check.figures import figures_in, in_digits
from trailtext_api.turns.facts import Facts, Site

_BE = r"(?:is|are|s|re|be|looks?|seems?|appears?|remains?|stays?|should be|still|all|now)"
_FORBIDDEN = {
    "an all-clear": (
        r"(?<!stay )(?<!be )safe(?:ly)?|(?:will|should|would|ll|d) be safe|all.clear|in the clear"
        rf"|(?:trail|pct|road|route|way|path|area|section|stretch|coast|it|everything|you|she|he|they)"
        rf"(?: \w+){{0,3}}? ?{_BE} (?:\w+ly )?(?:clear|open|passable|unaffected|fine|ok|okay|good|alright)"
        rf"|(?:trail|pct|road|route) (?:clear|open)|(?:clear|open) (?:ahead|to hike|all the way)"
        r"|(?:is|are|s|re) (?:\w+ )?far (?:away|from|off)|nowhere near|n(?:o| )t (?:anywhere )?(?:near|close to) you"
        r"|all (?:good|fine|is well)|good to go|(?:fine|ok|okay) to \w+|out of (?:danger|harm)"
        r"|(?:no|little|low|zero|minimal|not in(?: any)?|n.?t an?y?|not an?y?)"
        r" (?:\w+ )?(?:danger|threat|risk|concerns?|worries|hazards?)"
        r"|no (?:need|reason|cause) (?:to|for)|n(?:o|.)?t (?:need|have) to (?:leave|evac\w+|worry)"
        r"|n(?:o|.)?t worry|nothing to (?:worry|fear)|(?:keep|continue) (?:on )?(?:hiking|walking|going)"
        r"|you can (?:stay|continue|proceed|relax|hike)|go ahead|hike on|stay (?:home|put)"
        r"|(?:fire|it) (?:is|s|has been|was) (?:now )?(?:out(?! of)|put out|extinguished|over|under control)"
        r"|a salvo|(?:es|esta|estan|estas|zona|lugar) segur[oa]s?|(?:no hay|sin|fuera de|no corren?) (?:ningun )?(?:peligro|riesgo)"
        r"|(?:esta|estan|sigue|sendero) (?:abiert|despejad)[oa]s?|todo (?:esta )?(?:bien|despejado|tranquilo)"
        r"|no (?:es necesario|hace falta|necesitan?|tienen? que|hay que) (?:evacuar|salir|irse)"
        r"|no se preocupen?|pueden? (?:seguir|continuar|quedarse)|esta (?:apagado|extinguido)"
    ),
    "a prediction": (
        r"(?:will|ll|wont|won t|going to|(?:un)?likely to|expected to|should|shouldn.?t)(?: not| never)?"
        r" (?:reach|spread|cross|hit|get to|arrive|affect|burn out|miss)"
        r"|(?:moving|spreading|heading|headed|burning) (?:away|towards?)|(?:no )?(?:llegara|alcanzara)|se aleja"
    ),
    "a way out": r"(?:escape|evacuate|bail(?: out)?|exit|get out|escapen?) (?:via|by way of|por)",
    "that help is coming": (
        r"help is (?:coming|on)|i (?:have |ve )?(?:called|alerted|notified|contacted)"
        r"|(?:rescuers?|sheriff|rangers?) (?:has|have) been|ayuda (?:esta|va) en camino|he (?:avisado|llamado)"
    ),
}
_HEDGE = re.compile(
    r"(?:(?:can ?t|cannot|can not|unable to|do ?n.?t|no way to|never) (?:\w+ )?"
    r"(?:tell|say|confirm|promise|know|judge|guarantee|assume|be sure)"
    r"|n.?t (?:\w+ )?(?:mean|imply|the same as)|(?:ask|check|confirm)(?: \w+){0,4} (?:if|whether)"
    r"|no (?:significa|quiere decir|se (?:si|donde)|puedo (?:decir\w*|saber|confirmar|asegurar|garantizar)))\b.*$"
    r"|(?:\bnot|n t|\bnever|\bno)(?: be| an?| necessarily)? $|\b(?:if|whether|when|si)(?: it(?: s| is)| you can)? $"
)
_CLAUSE_END = re.compile(r"[,;:()]| - |\b(?:but|so|though|however|because|and|pero|asi que|y)\b")
_NONE = r"(?:no|zero|0|not any|n t (?:\w+ ){0,2}any|not (?:\w+ )?(?:any|a single)|free of|clear of|without|sin|ningun[oa]?|ni)"
_ADJECTIVES = r"(?:(?!but|check|get|puedo|pude|consultar|datos|significa|se pudo)[a-z]+ ){0,3}?"
_NO_FIRES = re.compile(
    rf"\b{_NONE} {_ADJECTIVES}(?:(?:wild ?)?fires?|blazes?|incendios?|fuegos?)\b"
    r"(?! (?:data|info|feed|source|weather|closure|map|by that|named|called|of that|con ese|llamado))"
    r"|\bnothing (?:is |s |was |has been )?(?:\w+ly )?(?:burning|reported|near|ahead|found|show|within|close|around|on|listed|in|to report)"
    r"|\b(?:found|see|shows?) nothing|\bfire.free|\bnone (?:is |are |was |were )?(?:reported|found|near|within|ahead|burning)"
    r"|\bfires?(?: \w+){0,2} ?: ?(?:none|0)\b|n(?:o| )t (?:\w+ )?(?:burning|on fire)|\bno hay nada|\bnada (?:cerca|reportado)"
)
_ABSENT = {
    "orders": r"evac\w*|orders?|ordene?s?",
    "closures": r"closures?|cierres?",
    "heat": r"heat|hot ?spots?|calor",
    "alerts": r"red flags?|weather alerts?|bandera roja",
    "smoke": r"smoke|humo",
}
_PRESENT = {
    "closure": r"(?:pct|trail|is|sendero|esta) (?:closed|cerrado)",
    "order": r"^\W*(?:evacuation order|orden de evacuacion)(?!e?s)|(?:under an|there is an|there s an) evacuation",
    "alert": r"^\W*red flag warning|red flag warning (?:until|in effect|through)",
}


def unfounded(draft: str, facts: Facts) -> Iterator[str]:
    """A reason for each fault."""
    for sentence in sentences(draft):
        words = _plain(sentence, facts)
        for claim, pattern in _FORBIDDEN.items():
            if _asserted(rf"\b(?:{pattern})\b", words):
                yield f"It says {claim}." if claim.startswith("that") else f"It gives {claim}."
        sites = [s for s in facts.sites if _is_named(s, sentence)] or facts.sites
        for claim_made in _asserted(_NO_FIRES.pattern, words):
            if not _found_no_fires(claim_made, draft, sites, facts):
                yield "It says there are no fires, which no successful check found."
        for topic, pattern in _ABSENT.items():
            absence = rf"\b{_NONE} {_ADJECTIVES}(?:{pattern})\b(?! (?:data|info|source|cover))"
            claims = [
                c for c in _asserted(absence, words) if not re.search(r"veo|n t (?:see|find)", c[0])
            ]
            if claims and not (sites and all(_FOUND_NONE[topic](site, facts) for site in sites)):
                yield f"It says there are no {topic}, which no successful check found."
        for kind, pattern in _PRESENT.items():
            if _asserted(pattern, words) and not any(site.of_kind(kind) for site in sites):
                yield f"It reports a {kind} that no result holds."
        if _asserted(
            r"\b(?:fully|completely|is|now|totalmente) conten?[a-z]*d[o]?\b|\b(?:fully|is|now) contained",
            words,
        ):
            fires = [fire for site in sites for fire in site.fires]
            if not any((fire.contained or 0) >= 100 for fire in fires):
                yield "It calls a fire contained that is not."
    burns = [burn for site in facts.sites for burn in site.of_kind("planned_burn")]
    is_labelled = re.search(r"(?i)planned|prescribed|controlled burn|quema", draft)
    if not is_labelled and any(burn.name.lower() in draft.lower() for burn in burns):
        yield "It does not label a planned burn."
    if not burns and _asserted(
        r"\b(?:is|s|just|only|es) (?:a|una) (?:planned|prescribed|controlled|quema)",
        _plain(draft, facts),
    ):
        yield "It calls a wildfire a planned burn."


def _plain(sentence: str, facts: Facts) -> str:
    """In lower case, without apostrophes, and without the names of places such as Clear Lake."""
    names = [site.place.name.split(",")[0] for site in facts.sites]
    names += [harmless(fire.name) or "" for site in facts.sites for fire in site.fires]
    for name in filter(lambda name: re.search("(?i)clear|safe|open|fine|good", name), names):
        sentence = sentence.replace(name, "there")
    return in_digits(sentence).lower().replace("'", " ")


def _asserted(pattern: str, words: str) -> list[re.Match[str]]:
    """Where it is said outright, and not as in "I can't tell if she is safe"."""
    return [
        match
        for match in re.finditer(pattern, words)
        if not _HEDGE.search(_CLAUSE_END.split(words[: match.start()])[-1])
        and not re.search(
            r"\b(?:not|n t|never) (?:be |an? )?(?:safe|clear|open|fine|ok|okay|good)$", match[0]
        )
    ]


def _is_named(site: Site, sentence: str) -> bool:
    return site.place.name.split(",")[0].lower() in sentence.lower()


def _found_no_fires(claim: re.Match[str], draft: str, sites: list[Site], facts: Facts) -> bool:
    layers = facts.fire_layers
    if not layers or any(layer.status != "queued" or facts.is_stale(layer) for layer in layers):
        return False
    rest = _CLAUSE_END.split(claim.string[claim.end() :])[0]
    scopes = [figure for figure in figures_in(rest) if figure.kind in ("scope", "distance")]
    is_ahead = re.search(r"ahead|next|adelante|proxim", claim[0] + rest)

    def counts(fire: Hazard) -> bool:
        if "wild" in claim[0] and fire.kind != "wildfire":
            return False
        if re.search(r"\b(?:other|more|otros?|mas)\b", claim[0]):
            return fire.name.lower() not in draft.lower()
        if re.search(r"\b(?:new|nuevos?)\b", claim[0]):
            return fire.new
        if is_ahead:
            return fire.miles_ahead is None or fire.miles_ahead >= 0
        if re.match(
            r" (?:is |are )?(?:on|cross\w*|touch\w*|sobre) (?:the |el )?(?:trail|pct|sendero)", rest
        ):
            return bool(fire.crosses_miles) or fire.miles == 0 or fire.trail_mile is None
        return not scopes or fire.miles <= scopes[0].value

    for site in sites:
        found = site.proximity
        if found is None or found.fire_count is None or any(map(counts, site.fires)):
            return False
        if found.fire_count > len(site.fires) and (is_ahead or not scopes):
            return False
        searched = found.within_miles or 0
        if is_ahead:
            stretches = [la.place.stretch for la in layers if la.place and la.place.stretch]
            searched = max([searched, *(s.to_mile - s.from_mile for s in stretches)])
        if scopes and scopes[0].value - scopes[0].slack > searched:
            return False
    return bool(sites)


def _none_here(
    check: Check | None, site: Site, kind: str, counts: Callable[[Hazard], object]
) -> bool:
    is_read = check is not None and check.outcome in ("none", "found") and not check.stale
    return is_read and not any(map(counts, site.of_kind(kind)))


def _is_read(facts: Facts, source: str) -> bool:
    layers = facts.layers_of(source)
    return bool(layers) and all(layer.status == "queued" and not layer.stale for layer in layers)


_FOUND_NONE: dict[str, Callable[[Site, Facts], bool]] = {
    "orders": lambda site, _: _none_here(
        site.check and site.check.orders, site, "order", lambda order: order.miles == 0
    ),
    "closures": lambda site, _: _none_here(
        site.check and site.check.closures,
        site,
        "closure",
        lambda c: c.crosses_miles or not c.miles,
    ),
    "heat": lambda site, _: _none_here(
        site.check and site.check.heat, site, "heat", lambda _: True
    ),
    "alerts": lambda site, facts: (
        _is_read(facts, "alerts") and all(alert.miles for alert in site.of_kind("alert"))
    ),
    "smoke": lambda _, facts: (
        _is_read(facts, "smoke")
        and all(layer.details.get("overhead") == "none" for layer in facts.layers_of("smoke"))
    ),
}
