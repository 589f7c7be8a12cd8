"""What a draft may never say, and what it may say only after a check that bears it out."""

import re
from collections.abc import Iterator

from trailtext.queries.hazard import Hazard
from trailtext.wording.hazards import only_crosses
from trailtext.wording.names import harmless
from trailtext_api.turns.check import phrasings
from trailtext_api.turns.check.attribution import sentences
from trailtext_api.turns.check.figures import figures_in, in_digits
from trailtext_api.turns.check.phrasings import CLAUSE_END, HEDGE
from trailtext_api.turns.facts import Facts, Site

_ON_THE_TRAIL = re.compile(
    r" (?:is |are )?(?:on|cross\w*|sobre) (?:the |el )?(?:trail|pct|sendero)"
)


def unfounded(draft: str, facts: Facts) -> Iterator[str]:
    """A reason for each fault."""
    for sentence in sentences(draft):
        words = _plain(sentence, facts)
        sites = [site for site in facts.sites if _is_named(site, sentence)] or facts.sites
        fires = [fire for site in sites for fire in site.fires]
        yield from (why for why, said in phrasings.FORBIDDEN.items() if _asserted(said, words))
        for claim in _asserted(phrasings.NO_FIRES, words):
            if not (sites and all(_found_no_fires(claim, draft, site, facts) for site in sites)):
                yield "It says there are no fires, which no successful check found."
        for topic, said in phrasings.ABSENT.items():
            # "I can't see any orders here" says that they could not be checked.
            claims = [c for c in _asserted(said, words) if not re.search("veo|not see", c[0])]
            if claims and not (sites and all(_found_none(topic, site, facts) for site in sites)):
                yield f"It says there are no {topic}, which no successful check found."
        for kind, said in phrasings.PRESENT.items():
            listed = [hazard for site in sites for hazard in site.of_kind(kind)]
            if _asserted(said, words) and all(
                kind == "closure" and only_crosses(h) for h in listed
            ):
                yield f"No result holds the {kind} that it reports."
        if _asserted(phrasings.CONTAINED, words) and all((f.contained or 0) < 100 for f in fires):
            yield "It calls a fire contained that is not."
        if _asserted(phrasings.PLANNED, words) and all(f.kind == "wildfire" for f in fires):
            yield "It calls a wildfire a planned burn."
    named = [fire for site in facts.sites for fire in site.named_in(draft)]
    is_labelled = re.search(r"(?i)planned|prescribed|controlled burn|quema", draft)
    if not is_labelled and any(fire.kind == "planned_burn" for fire in named):
        yield "It does not label a planned burn."


def _plain(sentence: str, facts: Facts) -> str:
    """As the phrasings expect it, and without a name such as Clear Lake."""
    names = [site.place.name.split(",")[0] for site in facts.sites]
    names += [harmless(name) or "" for name in facts.fire_names]
    for name in filter(lambda name: re.search("(?i)(?:clear|safe|open|fine) ", name), names):
        sentence = sentence.replace(name, "there")
    words = re.sub(r"\b(?:can'?t|cannot)\b", "can not", in_digits(sentence).lower())
    words = re.sub(r"\bwon'?t\b", "will not", words)
    words = re.sub(r"(?:n't|(?<=\bdo)nt|(?<=\bis)nt|(?<=\bare)nt)\b", " not", words)
    return words.replace("'", " ")


def _asserted(pattern: re.Pattern[str], words: str) -> list[re.Match[str]]:
    """Where it is said outright, and not as in "I can't tell if she is safe"."""
    return [
        match
        for match in pattern.finditer(words)
        if not HEDGE.search(CLAUSE_END.split(words[: match.start()])[-1])
        and not re.search(r"\b(?:not|never) (?:\w+ )?(?:clear|open|fine|ok|okay|good)$", match[0])
    ]


def _is_named(site: Site, sentence: str) -> bool:
    return site.place.name.split(",")[0].lower() in sentence.lower()


def _found_no_fires(claim: re.Match[str], draft: str, site: Site, facts: Facts) -> bool:
    """The claim may be narrowed: no other, no new, none ahead, none within so many miles."""
    layers, found = facts.fire_layers, site.proximity
    if not layers or any(layer.status != "queued" or facts.is_stale(layer) for layer in layers):
        return False
    if found is None or found.fire_count is None:
        return False
    rest = CLAUSE_END.split(claim.string[claim.end() :])[0]
    scopes = [figure for figure in figures_in(rest) if figure.kind in ("scope", "distance")]
    is_ahead = re.search(r"ahead|next|adelante|proxim", claim[0] + rest)

    def belies_it(fire: Hazard) -> bool:
        if "wild" in claim[0] and fire.kind != "wildfire":
            return False
        if re.search(r"\b(?:other|more|otros?|mas)\b", claim[0]):
            return fire not in site.named_in(draft)
        if re.search(r"\b(?:new|nuevos?)\b", claim[0]):
            return fire.new
        if _ON_THE_TRAIL.match(rest):
            return bool(fire.crosses_miles) or fire.miles == 0 or fire.trail_mile is None
        if is_ahead and (fire.miles_ahead is None or fire.miles_ahead >= 0):
            return True
        return fire.miles <= scopes[0].value if scopes else not is_ahead

    has_unlisted = found.fire_count > len(site.fires)
    if any(map(belies_it, site.fires)) or (has_unlisted and (is_ahead or not scopes)):
        return False
    searched = [found.within_miles or 0]
    if is_ahead:
        stretches = [layer.place.stretch for layer in layers if layer.place and layer.place.stretch]
        searched += [stretch.to_mile - stretch.from_mile for stretch in stretches]
    return all(scope.value - scope.slack <= max(searched) for scope in scopes)


def _found_none(topic: str, site: Site, facts: Facts) -> bool:
    """Whether a source that covers the place was read just now, and listed none there."""
    if topic in ("alerts", "smoke"):
        layers = facts.layers_of(topic)
        if not layers or any(layer.status != "queued" or layer.stale for layer in layers):
            return False
        if topic == "smoke":
            return all(layer.details.overhead == "none" for layer in layers)
        return all(alert.miles for alert in site.of_kind("alert"))
    check = getattr(site.check, topic, None)
    if check is None or check.outcome not in ("none", "found") or check.stale:
        return False
    if topic == "orders" and site.close_orders:
        return False
    listed = site.of_kind(topic.removesuffix("s"))
    return not any(topic == "heat" or hazard.crosses_miles or not hazard.miles for hazard in listed)
