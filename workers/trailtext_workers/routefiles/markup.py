"""XML as a tree of lower-case local names, with no entities and within limits."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from trailtext.errors import BadInput, TooLarge
from trailtext_workers.routefiles.feature import MAX_DEPTH

MAX_ELEMENTS = 1_500_000


def parse(text: str) -> Element:
    """Namespaces are ignored, because exporters use prefixes that they never declare."""
    builder = TreeBuilder()
    depth = elements = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, elements
        depth, elements = depth + 1, elements + 1
        if depth > MAX_DEPTH:
            raise TooLarge(f"The XML is nested more than {MAX_DEPTH} levels deep.")
        if elements > MAX_ELEMENTS:
            raise TooLarge(f"The XML has more than {MAX_ELEMENTS:,} elements.")
        builder.start(tag.rpartition(":")[2].lower(), attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.rpartition(":")[2].lower())

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_definitions
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise BadInput(f"The XML is broken or cut off: {error}.") from None
    return builder.close()


def _refuse_definitions(name: str, system: str | None, public: str | None, defines: bool) -> None:
    """Entities can only be defined inside the DOCTYPE, since expat fetches no outside DTD."""
    if defines:
        raise BadInput("The XML defines entities, which are never expanded. Remove its DOCTYPE.")
