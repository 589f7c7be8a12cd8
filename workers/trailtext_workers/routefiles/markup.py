"""XML as a stream of lower-case local names, with no entities and within limits."""

import re
from typing import Protocol
from xml.parsers import expat

from trailtext.errors import BadInput, TooLarge
from trailtext_workers.routefiles.contents import MAX_DEPTH

_CHUNK = 1 << 18
_LONGEST_TAG_MB = 1


class Handler(Protocol):
    def start(self, tag: str, attributes: dict[str, str], line: int) -> None: ...

    def end(self, tag: str, parent: str, text: str) -> None: ...


def count_elements(text: str) -> int:
    """Without parsing, so tags inside comments and descriptions count too."""
    return text.count("<") - text.count("</") - text.count("<?")


def count_tags(text: str, names: str) -> int:
    """`names` is a pattern, such as "wpt|rte"."""
    return sum(1 for _ in re.finditer(rf"<(?:\w++:)?(?:{names})[\s/>]", text, re.IGNORECASE))


def root_tag(text: str) -> str:
    found = re.search(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]++:)?([\w.-]++)", text, re.DOTALL)
    while found and not found[1]:
        found = found.re.search(text, found.end())
    return found[1].lower() if found else ""


def stream(text: str, handler: Handler) -> None:
    """No tree is built. Namespaces are ignored, as exporters use prefixes they never declare."""
    parser = expat.ParserCreate("utf-8")
    open_tags = [""]
    pieces: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_tags) > MAX_DEPTH:
            raise TooLarge(f"The XML is nested more than {MAX_DEPTH} levels deep.")
        open_tags.append(tag.rpartition(":")[2].lower())
        pieces.clear()
        handler.start(open_tags[-1], attributes, parser.CurrentLineNumber + blank_lines)

    def end(_: str) -> None:
        content = "".join(pieces)
        pieces.clear()
        handler.end(open_tags.pop(), open_tags[-1], content)

    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_definitions
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = pieces.append
    first = text.index("<")
    blank_lines, fed = text.count("\n", 0, first), 0
    try:
        for offset in range(first, len(text), _CHUNK):
            chunk = text[offset : offset + _CHUNK].encode()
            parser.Parse(chunk, False)
            fed += len(chunk)
            # The parser holds a whole tag, with every attribute, before it reports any of it.
            if fed - parser.CurrentByteIndex > _LONGEST_TAG_MB << 20:
                raise TooLarge(f"The XML has a tag or comment longer than {_LONGEST_TAG_MB} MB.")
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise BadInput(f"The XML is broken or cut off: {error}.") from None


def _refuse_definitions(name: str, system: str | None, public: str | None, defines: bool) -> None:
    """Entities can only be defined inside the DOCTYPE, since expat fetches no outside DTD."""
    if defines:
        raise BadInput("The XML defines entities, which are never expanded. Remove its DOCTYPE.")
