"""Everything that a plug-in imports. These names keep working in later releases.

`docs/adding-a-source.md` builds a plug-in with them.
"""

from trailtext.errors import Unavailable
from trailtext.hazards import HazardKind, WatchRule
from trailtext.sources.added.plugin import PluginSource, Row, Web
from trailtext.style import StyleLayer, Words, legend, where
from trailtext.types import Json

__all__ = [
    "HazardKind",
    "Json",
    "PluginSource",
    "Row",
    "StyleLayer",
    "Unavailable",
    "WatchRule",
    "Web",
    "Words",
    "legend",
    "where",
]
