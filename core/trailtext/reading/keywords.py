"""Whole messages that are not questions: carrier keywords, and reactions to our own texts."""

import functools
import re
import unicodedata
from typing import get_args

from trailtext.reading import cues
from trailtext.records.inbound import Keyword

_QUOTED = r"[\"“”«„].*[\"“”»]"


def words_of(text: str) -> list[str]:
    """Lower-case words without accents or apostrophes, which people leave out anyway."""
    bare = re.sub("[\u0300-\u036f'’‘`]", "", unicodedata.normalize("NFKD", text.replace("´", "")))
    return re.findall(r"[^\W_]+", bare.casefold())


def find_keyword(text: str) -> Keyword | None:
    said = " ".join(words_of(text))
    keywords: tuple[Keyword, ...] = get_args(Keyword)
    return next((each for each in keywords if cues.cue(f"keyword_{each}").fullmatch(said)), None)


def is_reaction(text: str) -> bool:
    """Phones send a tapback to an SMS number as words that quote the message."""
    return bool(_reaction().fullmatch(" ".join(text.split())))


@functools.cache
def _reaction() -> re.Pattern[str]:
    verb, attachment = cues.source("reaction"), cues.source("reaction_object")
    return re.compile(rf"{verb}:? ?(?:{_QUOTED}|{attachment})\.?", re.I | re.S)
