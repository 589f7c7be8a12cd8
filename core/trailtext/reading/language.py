"""Which language a text is in, from words that only one language uses."""

from trailtext.locales import ENGLISH
from trailtext.reading import cues
from trailtext.reading.gist import Gist
from trailtext.reading.keywords import words_of
from trailtext.reading.urgency import language_of_alarm
from trailtext.types import Language


def asked_language(gist: Gist) -> Language | None:
    """The language that a text asks to be answered in."""
    asked = (code for code in cues.languages() if cues.cue("this_language", code).search(gist.text))
    return next(asked, None)


def find_language(gist: Gist) -> Language | None:
    """None when the text does not show it, so that the conversation keeps its language."""
    if asked := asked_language(gist):
        return asked
    words = words_of(" ".join(piece for piece in gist.original.split() if "/" not in piece))
    words = [*words, *(word for word in gist.text.split() if word not in words)]
    counts = {
        code: sum(word in cues.word_list("telling", code) for word in words)
        + sum(map(gist.original.count, cues.word_list("telling_marks", code)))
        for code in cues.languages()
    }
    leaders = [code for code, count in counts.items() if count == max(counts.values())]
    if len(leaders) == 1:
        return leaders[0]
    # SOS and 911 are listed as English, and are used by everyone.
    alarmed = language_of_alarm(gist)
    return None if alarmed == ENGLISH else alarmed
