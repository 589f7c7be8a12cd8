"""Lasting wishes, read in code so that they hold with or without a model."""

import re
from dataclasses import dataclass

from trailtext.reading.keywords import words_of
from trailtext.records.conversation import Conversation
from trailtext.wording.voice import Voice

_PICTURES = r"(?:pics?|pictures?|photos?|images?|maps?|mms|fotos?|imagen(?:es)?|mapas?)"


@dataclass(frozen=True)
class Preference:
    cue: re.Pattern[str]
    field: str
    value: object
    confirmation: tuple[str, str]

    def apply(self, conversation: Conversation) -> None:
        setattr(conversation, self.field, self.value)

    def confirm(self, voice: Voice) -> str:
        return voice.say(*self.confirmation)


PREFERENCES = [
    Preference(
        re.compile(
            r"\b(?:(?:text|txt|words?) only|(?:only|just) (?:text|txt|words)(?! me)|solo texto"
            rf"|(?:no(?: more| mas)?|stop(?: sending)?|dont send(?: me)?(?: any)?|sin) {_PICTURES}"
            rf"|{_PICTURES} off|(?:{_PICTURES} (?:wont|dont|doesnt|not|no) (?:load|carga)\w*))\b"
        ),
        "text_only",
        True,
        (
            "Text only from now on. Text MAPS ON to get pictures again.",
            "Solo texto desde ahora. Escriba CON MAPAS para volver a recibirlos.",
        ),
    ),
    Preference(
        re.compile(
            rf"\b(?:{_PICTURES} (?:(?:are )?(?:ok|okay|fine)(?: again| now)?|(?<=s )again"
            r"|back(?: on)?"
            rf"|(?<=s )(?:otra vez|de nuevo)|on(?=$| again| please| pls| now))"
            rf"|(?:resume|allow) {_PICTURES}"
            r"|con (?:mapas|fotos|imagenes)|(?:turn off|no more|stop|end) text only)\b"
        ),
        "text_only",
        False,
        ("Maps are on again.", "Vuelvo a enviar mapas."),
    ),
    Preference(
        re.compile(
            r"(?:^|\b(?:in|use|en|usa|usar|to|prefer|prefiero) )"
            r"(?:kms?|kilomet(?:er|re|ro)s|metric)\b(?! ?(?:marker )?\d)"
        ),
        "units",
        "km",
        (
            "Distances are now in km. Trail markers stay in miles.",
            "Las distancias van ahora en km. Las marcas del sendero siguen en millas.",
        ),
    ),
    Preference(
        re.compile(
            r"(?:^|\b(?:in|use|en|usa|usar|to|prefer|prefiero) )"
            r"(?:miles|millas|imperial)\b(?! ?\d| city| to | from | until )"
        ),
        "units",
        "mi",
        ("Distances are now in miles.", "Las distancias van ahora en millas."),
    ),
    Preference(
        re.compile(
            r"\b(?:in|en|speak|habla|hablas|use) (?:spanish|espanol)\b"
            r"(?! (?:fork|springs|creek|peaks?))|^(?:spanish|espanol)"
            r"(?= please| pls| por favor|$)"
        ),
        "language",
        "es",
        ("Respondo en español.", "Respondo en español."),
    ),
    Preference(
        re.compile(
            r"\b(?:in|en|speak|use) (?:english|ingles)\b|^(?:english|ingles)"
            r"(?= please| pls| por favor|$)"
        ),
        "language",
        "en",
        ("I will answer in English.", "I will answer in English."),
    ),
]


def wishes(text: str) -> list[Preference]:
    """At most one for each field. Of two that clash, the later in the table holds."""
    words = " ".join(words_of(text))
    return list({wish.field: wish for wish in PREFERENCES if wish.cue.search(words)}.values())
