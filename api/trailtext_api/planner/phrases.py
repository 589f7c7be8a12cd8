"""Picks out the words of a text that may be a place. The workers' resolver says what they mean."""

import re
from dataclasses import dataclass

from trailtext_api.planner.vocabulary import (
    ARTICLES,
    FEATURES,
    FILLER,
    JOINERS,
    LOCATIVES,
    NAME_PARTS,
    NEVER_NAMES,
    STATE_LOOKALIKES,
)

_MOST_PHRASES = 3
_NUMBER = r"\d{1,4}(?:,\d{3})?(?:\.\d+)?"
_MARKER = r"(?:(?:mile|km) ?(?:marker|post)|miles?|millas?|mm|mp|mi|km|marker)"
_RANGE = (
    rf"{_NUMBER}(?: ?(?:-|to|and|thru|through|al?|y|hasta) ?(?:la )?(?:{_MARKER} ?)?{_NUMBER})?"
)
_MILE = re.compile(
    rf"\b(?:(?:sobo (?:pct )?(?:{_MARKER} ?)?|{_MARKER}[ .#]*|pct ){_RANGE}"
    rf"|(?<!\d ){_RANGE} (?:mile|km)(?! [a-z]))(?!\d)"
    r"(?: (?:count\w+ )?from (?:canada|mexico))?"
)
_WHOLE = re.compile(
    r"\b(?:(?:ca|or|wa) )?(?:sections?|sec|seccion) [a-r]\b(?: ?(?:-|to|and) ?[a-r]\b)?"
    rf"|\b\d+ ?(?:mi|miles?|km) (?:north|south|[ns])?(?:east|west|[ew])? of\b|{_MILE.pattern}"
    r"|\b(?:north|south|east|west|new) (?!of\b)(?=[a-z]{3})|\b(?:mt|st|ft)\. "
)
_COORDINATES = re.compile(r"-?\d+\.\d{4}[ns]?, -?\d+\.\d{4}[ew]?")
_TRAIL = re.compile(
    r"\b(?:pct|pacific crest|sections?|sec|seccion|trail|sendero|loop|jmt|cdt|pnt|trt|azt)\b"
)
_WITHIN = re.compile(r" (?:in|near|at) ")
_AND = re.compile(r" (?:or|and|to|y) ")
_PCT = re.compile(r"(?:pct|pacific crest(?: trail)?)")
_STATE = re.compile(
    r"a[klrz]|c[aot]|d[ce]|fl|ga|hi|i[adln]|k[sy]|la|m[adeinost]|n[cdehjmvy]|o[hkr]|pa|ri|s[cd]"
    r"|t[nx]|ut|v[at]|w[aivy]|bc|california|oregon|washington|nevada|idaho|montana|arizona|utah"
    r"|colorado|wyoming|alaska|texas"
)


@dataclass(frozen=True)
class Phrase:
    text: str
    marked: bool = True
    """Whether something says that it is a place: "near" before it, or a mile in it."""

    @property
    def is_mile(self) -> bool:
        return _MILE.search(self.text) is not None

    @property
    def is_one_mile(self) -> bool:
        return self.is_mile and len(re.findall(_NUMBER, self.text)) == 1 and " to " not in self.text

    @property
    def is_trail(self) -> bool:
        return self.is_mile or _TRAIL.search(self.text) is not None

    @property
    def is_whole_pct(self) -> bool:
        return _PCT.fullmatch(self.text) is not None


def place_phrases(text: str, *, is_walking: bool = False) -> list[Phrase]:
    """The likeliest first. In `text`, "_" stands for words that meant something else."""
    text = re.sub(r"\bin or(?=\W*$)", "in oregon", _COORDINATES.sub("_", text))
    runs = _runs(re.sub(r"\bpct (?=(?:at|near) )", "pct ; ", text) if is_walking else text)
    names_pct = any(run.is_whole_pct for run in runs)
    others = [run for run in runs if not run.is_whole_pct and run.text not in ("trail", "sendero")]
    others.sort(key=lambda run: (not run.is_mile, not run.marked))
    phrases: list[Phrase] = []
    for run in others:
        # A walker sets out from the place itself, not from the miles of trail around it.
        if names_pct and not (is_walking and not run.is_trail and " to " not in run.text):
            phrases.append(Phrase(f"pct {run.text}", run.marked))
        phrases += [run, *_parts(run)]
    if names_pct and not any(run.marked for run in others):
        phrases = [*phrases[:1], Phrase("pct")]
    return list(dict.fromkeys(phrases))[:_MOST_PHRASES]


def listed_places(text: str) -> list[Phrase]:
    """Each place in "near Chelan or Leavenworth" and in "from Bend to Sisters, and at mile 20"."""
    text = _COORDINATES.sub("_", text)
    parts = [
        part
        for run in _runs(text)
        if re.search(rf"\b(?:near|around|at|in|to|from|about|de|en) {re.escape(run.text)}", text)
        for part in ([run.text] if run.is_trail else _AND.split(run.text))
    ]
    return [phrase for phrase in map(Phrase, parts) if phrase.is_mile or not phrase.is_trail]


def _parts(run: Phrase) -> list[Phrase]:
    """What to try if the whole is no place: "mt whitney" for "shelter on mt whitney"."""
    if mile := _MILE.search(run.text):
        is_elsewhere = re.search(r"\b(?:hwy|highway|us|i|road|rd)\b", run.text)
        return [] if is_elsewhere or _TRAIL.search(run.text) else [Phrase(mile[0])]
    parts = re.split(r" (?:on|at|in|near|of|en|cerca de)(?: the)? ", run.text)[::-1]
    if len(parts) == 1:
        parts = _AND.split(run.text.removesuffix(" fire"))
    parts.append(" ".join(word for word in run.text.split() if word not in NAME_PARTS))
    # The whole PCT is no answer to a question about one place on it.
    return [Phrase(part, run.marked) for part in parts if part and not _PCT.fullmatch(part)]


def _runs(text: str) -> list[Phrase]:
    """Each unbroken run of unknown words, with the small words that join them."""
    text = _WHOLE.sub(_bound, text)
    words = re.findall(r"[a-z0-9~][a-z0-9~.,#-]*[a-z0-9]|[a-z0-9]|[^\s\"()]", text)
    words = [part for word in words for part in re.split(r"([.,])(?=[a-z])", word)]
    runs: list[Phrase] = []
    start = 0
    while start < len(words):
        if not _is_name(words, start):
            start += 1
            continue
        end = _end_of_run(words, start)
        phrase = " ".join(words[start:end]).replace("~", " ").replace(" ,", ",")
        before = [word for word in words[:start] if word not in ("the", "el", "la")][-1:]
        is_sure = any(sign.search(phrase) for sign in (_MILE, _TRAIL, _WITHIN))
        is_sure |= end - start > 1 and _is_state(words, end - 1) and words[end - 1] not in FILLER
        if re.search(r"[a-z]{2}|^\d{5}$|^\d+-\d+$", phrase) and phrase not in FEATURES:
            runs.append(Phrase(phrase, is_sure or not LOCATIVES.isdisjoint(before)))
        start = end
    return runs


def _bound(match: re.Match[str]) -> str:
    """Words that would be filler alone are tied to their neighbours."""
    following = match.string[match.end() :].split(" ")[0].strip(".,?!")
    if match[0].endswith(" ") and (following in FILLER or following == "_"):
        return match[0]
    return re.sub(r"\.? ", "~", match[0])


def _is_name(words: list[str], at: int) -> bool:
    word, following = words[at], words[at + 1 : at + 2]
    if not word[0].isalnum():
        return False
    if word in ARTICLES:
        is_name_next = bool(following) and _is_name(words, at + 1)
        return is_name_next and not (_TRAIL.match(following[0]) or _MILE.match(_open(following[0])))
    if word in NAME_PARTS and at > 0 and following != ["of"]:
        before = words[at - 1]
        ends_a_name = before.isalpha() and before not in FILLER and not _TRAIL.match(before)
        starts_one = before in LOCATIVES and (_is_state(words, at + 1) or _is_unknown(following))
        if ends_a_name or starts_one:
            return True
    is_feature_next = word not in JOINERS | LOCATIVES and not FEATURES.isdisjoint(following)
    return word not in FILLER or (is_feature_next and len(word) > 3 and word not in NEVER_NAMES)


def _is_unknown(words: list[str]) -> bool:
    return any(word.isalpha() and word not in FILLER for word in words)


def _open(word: str) -> str:
    return word.replace("~", " ")


def _end_of_run(words: list[str], start: int) -> int:
    end = start + 1
    while end < len(words):
        gap = end
        while gap < len(words) and gap < end + 2 and words[gap] in JOINERS:
            gap += 1
        if gap < len(words) and _is_name(words, gap):
            end = gap + 1
        elif _is_state(words, end):
            return end + 1
        elif words[end] == "," and _is_state(words, end + 1):
            return end + 2
        else:
            break
    return end


def _is_state(words: list[str], at: int) -> bool:
    if at >= len(words) or not _STATE.fullmatch(words[at]):
        return False
    is_last = at + 1 == len(words) or not words[at + 1][0].isalnum()
    return words[at] not in STATE_LOOKALIKES or words[at] in ("or", "id") or is_last
