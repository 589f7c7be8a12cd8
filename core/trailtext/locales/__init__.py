"""Every word that a sender reads, in one folder for each language.

A folder is named by its locale code and holds gettext catalogues (`*.po`), whose message IDs are
keys such as `fire.contained`. English has every key, and stands in for one that a language lacks.
Babel supplies each language's plural rules, month names and number formats.
"""

import functools
import io
from gettext import GNUTranslations
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from trailtext.types import Language

FOLDER = Path(__file__).parent
ENGLISH: Language = "en"
LANGUAGES: tuple[Language, ...] = tuple(sorted({po.parent.name for po in FOLDER.glob("*/*.po")}))


def say(key: str, language: Language, /, **values: object) -> str:
    """A message with its `{fields}` filled in. A whole number named `count` chooses the plural."""
    return _template(key, language, values.get("count")).format(**values)


def words(key: str, /, **values: object) -> dict[Language, str]:
    """A message in every language, for one that is stored before its reader is known.

    A value may itself be a phrase in every language.
    """
    return {
        language: say(
            key,
            language,
            **{name: pick(v, language) if isinstance(v, dict) else v for name, v in values.items()},
        )
        for language in LANGUAGES
    }


def pick(phrase: dict[Language, str], language: Language) -> str:
    """One language of a stored phrase, or its English."""
    return phrase.get(language) or phrase.get(ENGLISH, "")


def has(key: str) -> bool:
    return key in catalogue(ENGLISH)


@functools.cache
def catalogue(language: Language) -> Catalog:
    """All of a language's catalogues as one."""
    merged = Catalog(locale=language, fuzzy=False)
    for path in sorted((FOLDER / language).glob("*.po")):
        with path.open("rb") as file:
            part = read_po(file, locale=language, abort_invalid=True)
        merged.mime_headers = part.mime_headers  # they hold the plural rule
        for message in part:
            if message.id:
                if message.id in merged:
                    raise ValueError(f"{path} repeats {message.id!r} from another catalogue.")
                merged[message.id] = message
    return merged


@functools.cache
def _translations(language: Language) -> GNUTranslations:
    compiled = io.BytesIO()
    write_mo(compiled, catalogue(language))
    translations = GNUTranslations(io.BytesIO(compiled.getvalue()))
    if language != ENGLISH:
        translations.add_fallback(_translations(ENGLISH))
    return translations


def _template(key: str, language: Language, count: object = None) -> str:
    message = catalogue(ENGLISH).get(key)
    if message is None:
        raise KeyError(f"locales/en has no message {key!r}.")
    translations = _translations(language if language in LANGUAGES else ENGLISH)
    if message.pluralizable:
        return translations.ngettext(key, key, count if isinstance(count, int) else 2)
    return translations.gettext(key)
