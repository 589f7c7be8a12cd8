"""Every kind of hazard that a service knows: the built-in ones, and one for each added source."""

from dataclasses import replace
from typing import Self

from trailtext.hazards import BUILT_IN
from trailtext.hazards.kind import HazardKind
from trailtext.locales import words
from trailtext.settings import Settings
from trailtext.sources.base import Source
from trailtext.sources.registry import sources


class Kinds(dict[str, HazardKind]):
    """By name, in order of rank. An unknown name, as in an old record, gives a default kind."""

    def __missing__(self, name: str) -> HazardKind:
        return HazardKind(name, words("kind.unknown", count=1), words("kind.unknown", count=2))

    @classmethod
    def built_in(cls) -> Self:
        return cls({kind.name: kind for kind in BUILT_IN})

    def of_source(self, source: str) -> HazardKind | None:
        """The highest-ranking kind that a source fetches."""
        return next((kind for kind in self.values() if kind.source == source), None)

    @property
    def checked(self) -> list[HazardKind]:
        """Those that are looked for around every place answered."""
        return [kind for kind in self.values() if kind.check_miles is not None]

    @property
    def watched(self) -> list[HazardKind]:
        return [kind for kind in self.values() if kind.watch]


def kinds(settings: Settings) -> Kinds:
    built_in = {kind.source for kind in BUILT_IN}
    added = [
        _kind_of(source)
        for source in sources(settings).values()
        if source.name not in built_in and source.is_hazard()
    ]
    ranked = sorted((*BUILT_IN, *added), key=lambda kind: kind.rank)
    return Kinds({kind.name: kind for kind in ranked})


def _kind_of(source: type[Source]) -> HazardKind:
    """A source that declares no kind is known by its name and its title."""
    title = {language: _in_sentence(text) for language, text in source.title.items()}
    kind = source.hazard or HazardKind(source.name, title, title)
    cues = kind.cues or {
        language: _cues(many, kind.one.get(language, many), source.name.replace("_", " "))
        for language, many in kind.many.items()
    }
    return replace(kind, cues=cues, source=source.name, tool=source.tool)


def _in_sentence(title: str) -> str:
    """ "Trail washouts" loses its capital, and "USGS slides" keeps it."""
    return title if title[1:2].isupper() else title[:1].lower() + title[1:]


def _cues(*names: str) -> tuple[str, ...]:
    """Each name with and without a plural's "s". A text that has no cue is still checked."""
    forms = (form for name in names for form in (name.lower(), name.lower().removesuffix("s")))
    return tuple(dict.fromkeys(forms))
