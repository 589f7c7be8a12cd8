"""An official message, quoted. Its words are data: they add no link and cannot close the quote."""

import re

from trailtext.channels import gsm
from trailtext.hazards.message import concern
from trailtext.locales import ENGLISH
from trailtext.queries.hazard import Quote
from trailtext.statements.names import harmless
from trailtext.statements.telling import Telling
from trailtext.statements.voice import aside, sentence
from trailtext.types import Language

_GAP = "..."
_LENGTHS = (230, 180, 130, 90)
_SQUEEZED_LENGTHS = (90, 60)
_LINK = re.compile(
    r"\S*(?://|@|\w\.\w{2,}[/:?]\w|\d+\.\d+\.\d+\.\d+|\b(?:www\.|(?:tel|sms|mailto):\S))\S*"
    r"|(?:\+?1\W?)?(?:\(?\d{3}\W{0,2})?\d{3}\W\d{4}\b|\+?\d{10,}",
    re.IGNORECASE,
)
"""What a phone would offer to open or dial. 911 and 211 stay."""
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!\b[A-Z]\.)(?<!\b(?:St|Rd|Dr|Mt|Co)\.) (?=[^a-z])")


def wordings(told: Telling, fire: str | None = None) -> tuple[list[str], list[str]]:
    """Who sent it and when, and the longest of its wordings that there is room for.

    With `fire`, it is told as lying near the fire of that name, and not from the place.
    """
    message, voice = told.hazard, told.voice
    quote = message.quote or Quote(full={ENGLISH: message.name})
    if county := harmless(message.part_of, 40):
        head = voice.say("message.for", place=voice.say("order.part_of", place=county))
        place = voice.place(told.place) if told.names_place and told.can_name_place else None
        head = voice.say("place.before", place=place, words=head) if place else head
    elif fire:
        head = voice.say("message.near_fire", fire=fire)
    elif message.miles or told.place.kind != "point":
        head = voice.say("message.lies", where=told.where())
    elif told.names_place:
        head = voice.say("message.for", place=voice.place(told.place))
    else:
        head = voice.say("message.here")
    is_old = message.expires_at is not None and message.expires_at < voice.now
    when = [told.when(), voice.say("message.may_apply") if is_old else None]
    issuer = harmless(message.issuer, 40)
    forms = [
        f'{head}{aside(issuer, *when)}: "{words}"'
        for words in excerpts(quote, voice.language, _LENGTHS)
    ]
    lies = voice.say("message.in_county") if message.part_of else ""
    lies = lies or (voice.away(message.miles, message.direction) if message.miles else "")
    label = head if fire else f"{voice.say('message.squeezed')} {lies}".strip()
    shortest = excerpts(quote, voice.language, _SQUEEZED_LENGTHS)
    squeezed = [f'{label}{aside(issuer, told.when())}: "{shortest[0]}"']
    squeezed += [f'{label}{aside(told.when())}: "{words}"' for words in shortest]
    return forms, [*squeezed, sentence(label + aside(told.when()))]


def excerpts(quote: Quote, language: Language, lengths: tuple[int, ...]) -> list[str]:
    """One for each length. The issuer's own short wording beats any excerpt of ours."""
    language = language if language in quote.full else ENGLISH
    full = defused(quote.full.get(language, ""))
    short = defused(quote.short.get(language, ""))
    chosen = (
        full
        if len(full) <= most
        else short
        if 0 < len(short) <= most + 10
        else _cut(short or full, most)
        for most in lengths
    )
    return list(dict.fromkeys(chosen))


def defused(words: str) -> str:
    """As they will be sent, without links. A bare domain keeps its words: "alertla. org"."""
    sent = gsm.plain(" ".join(words.split())).replace('"', "'")
    sent = re.sub(r"[][{}<>|\\^`*_~]", " ", sent)
    sent = re.sub(r"(?<=\w)\.(?=[^\W\d]{2})", ". ", _LINK.sub(_GAP, sent))
    return re.sub(r"\.{4,}", _GAP, " ".join(sent.split()))


def _cut(words: str, most: int) -> str:
    """Whole sentences, keeping those about leaving the longest. Each omission is marked."""
    sentences = _SENTENCE_END.split(words)
    kept = set(range(len(sentences)))

    def joined() -> str:
        parts = [each if n in kept else _GAP for n, each in enumerate(sentences)]
        return re.sub(r"\.*(?: ?\.\.\.)+", _GAP, " ".join(parts))

    for number in sorted(kept, key=lambda n: (concern(sentences[n]), -n))[:-1]:
        if len(joined()) > most:
            kept.remove(number)
    if len(whole := joined()) <= most:
        return whole
    start = whole[: most - len(_GAP)]
    return (start.rpartition(" ")[0] or start).rstrip(".,") + _GAP
