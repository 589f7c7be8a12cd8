"""Whole messages that are not questions: carrier keywords, and reactions to our own texts."""

import re
import unicodedata
from typing import Literal

Keyword = Literal["stop", "start", "help", "forget", "yes"]

_SPELLINGS: dict[Keyword, str] = {
    "stop": "stop stopall unsubscribe cancel end quit revoke optout alto parar baja",
    "start": "start unstop",
    "help": "help info ayuda",
    "forget": "forget forgetme olvidar olvidame",
    "yes": "yes",
}
_KEYWORDS = {word: keyword for keyword, words in _SPELLINGS.items() for word in words.split()}
_TWO_WORDS = {"stop all", "opt out", "forget me"}

_QUOTED = r"[\"“”«„].*[\"“”»]"
_ATTACHMENT = r"an? (?:image|photo|attachment|movie|message)|una? (?:imagen|foto|archivo adjunto)"
_EMOJI = r"[^\w\s\x00-\x7f¿¡]{1,12}"
_REACTION = re.compile(
    r"(?:liked|loved|disliked|laughed at|emphasi[sz]ed|questioned"
    r"|removed an? [a-z ]{4,20} from"
    rf"|(?:(?:reacted|removed|reaccion[oó]|ha reaccionado|se elimin[oó])(?: with| con)? )?"
    rf"{_EMOJI} ?(?:to|from|a|de)"
    r"|reacted with a sticker to"
    r"|(?:no )?(?:le|me) (?:gusta|gust[oó]|encanta|encant[oó]|ha gustado|ha encantado)"
    r"|(?:le )?(?:hizo|hace|dio|da|caus[oó]) (?:gracia|risa)|se ri[oó] de"
    r"|enfatiz[oó]|destac[oó]|exclam[oó]|cuestion[oó]|dud[oó])(?: por| sobre)?"
    rf":? ?(?:{_QUOTED}|{_ATTACHMENT})\.?",
    re.I | re.S,
)


def words_of(text: str) -> list[str]:
    """Lower-case words without accents or apostrophes, which people leave out anyway."""
    bare = re.sub("[\u0300-\u036f'’‘`]", "", unicodedata.normalize("NFKD", text.replace("´", "")))
    return re.findall(r"[^\W_]+", bare.casefold())


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(words_of(text))


def find_keyword(text: str) -> Keyword | None:
    words = words_of(text)
    if len(words) == 1 or " ".join(words) in _TWO_WORDS:
        return _KEYWORDS.get("".join(words))
    return None


def is_reaction(text: str) -> bool:
    """Phones send a tapback to an SMS number as words that quote the message."""
    return bool(_REACTION.fullmatch(" ".join(text.split())))
