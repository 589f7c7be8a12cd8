"""The SMS alphabet: writing in it, and counting what a text costs."""

import re
import unicodedata

from anyascii import anyascii

SATELLITE_LIMIT = 160
PHONE_LIMIT = 306

_PLAIN = frozenset(
    " !\"#$%&'()*+,-./0123456789:;<=>?ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
)
_ONE_UNIT = _PLAIN | frozenset("\n\r@¡£¤¥§¿ÄÅÆÇÉÑÖØÜßàäåæèéìñòöøùüΓΔΘΛΞΠΣΦΨΩ")
_TWO_UNITS = frozenset("\f[\\]^{|}~€")
_ALPHABET = _ONE_UNIT | _TWO_UNITS

_LINK = re.compile(r"(https?://[^\s<>*`]*[^\s<>*`.,;:!?)])")
_MARKDOWN = [
    (re.compile(pattern, re.M), replacement)
    for pattern, replacement in (
        (r"^ ?```\w*$|^[-=*_|: ]{3,}$", ""),
        (r"^ ?(?:#{1,6} |> (?!\d))", ""),
        (r"^ ?[*+•] ", "- "),
        (r"^\| ?(.*?) ?\|$", r"\1"),
        (r"!?\[(https?://[^\]\s]{1,500})\]\(\1\)|<(https?://[^\s<>]{1,500})>", r"\1\2"),
        (r"!?\[([^\[\]\n]{0,200})\]\(([a-z]{3,6}:[^\s()]{1,500})\)", r"\1 \2"),
    )
]
_EMPHASIS = re.compile(
    r"\*{2,}|~~|`+|(?<![\w*])\*(?=\S)|(?<=[^\s*])\*(?!\w)|(?<!\w)_+(?=\S)|(?<=[^\s_])_+(?!\w)"
)
_SYMBOLS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" ?° ?(?=[CF]\b)|°(?=[NSEW]\b)", ""),
        (r"(?<=\d)[°º](?=\d)|°(?= [NSEW]\b)", " "),
        (r" ?°", " deg"),
        (r"(?<=\d)(?=[¼½¾])", " "),
        (r" ?[—―] ?", " - "),
        (r"[µμ](?=g)", "u"),
        (r"[•·]", "-"),
        (r"→", "->"),
        (r"≈", "~"),
        (r"±", "+/-"),
        (r"≥", ">="),
        (r"≤", "<="),
        (r"℉", "F"),
        (r"℃", "C"),
    )
]
_FOR_SATELLITE = str.maketrans(
    {"@": " at ", "€": "EUR", "~": "c.", "¿": "", "¡": ""}
    | dict.fromkeys("[{", "(")
    | dict.fromkeys("]}", ")")
    | dict.fromkeys("|\\", "/")
)


def plain(text: str, *, satellite: bool = False) -> str:
    """The text without Markdown or emoji, in GSM-7.

    Satellite gateways cut or refuse texts with some GSM-7 characters, so they get one line of
    letters, digits and basic punctuation.
    """
    text = _tidy(unicodedata.normalize("NFC", text))
    for pattern, replacement in _MARKDOWN:
        text = pattern.sub(replacement, text)
    pieces = _LINK.split(text)
    pieces[::2] = [_prose(piece) for piece in pieces[::2]]
    text = "".join(pieces)
    if satellite:
        text = text.translate(_FOR_SATELLITE)
    alphabet = _PLAIN | {"\n"} if satellite else _ALPHABET
    text = _tidy("".join(char if char in alphabet else _spell(char, alphabet) for char in text))
    return _one_line(text) if satellite else text


def length(text: str) -> int:
    """GSM-7 units, for a text that has been through `plain`."""
    return len(text) + sum(char in _TWO_UNITS for char in text)


def segments(text: str) -> int:
    """How many messages the carrier bills. One character outside GSM-7 makes it all UCS-2."""
    if _ALPHABET.issuperset(text):
        single, part, sizes = 160, 153, [length(char) for char in text]
    else:
        single, part, sizes = 70, 67, [2 if ord(char) > 0xFFFF else 1 for char in text]
    if sum(sizes) <= single:
        return 1
    count, used = 1, 0
    for size in sizes:
        if used + size > part:  # A two-unit character never straddles segments.
            count, used = count + 1, 0
        used += size
    return count


def _prose(text: str) -> str:
    text = _EMPHASIS.sub("", text)
    for pattern, replacement in _SYMBOLS:
        text = pattern.sub(replacement, text)
    return text


def _spell(char: str, alphabet: frozenset[str]) -> str:
    if unicodedata.category(char) == "So" or ord(char) >= 0x1F000:
        return " "  # An emoji, which may be all that separates two words or numbers.
    return "".join(letter for letter in anyascii(char).replace("`", "'") if letter in alphabet)


def _tidy(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return re.sub(r" (?=[.,](?:\s|$))", "", "\n".join(line for line in lines if line))


def _one_line(text: str) -> str:
    """A line break ends a thought, so it becomes a full stop. A dash there could read as minus."""
    lines = [line.removeprefix("- ") for line in text.split("\n")]
    ended = [line if line[-1] in ".,;:!?" else f"{line}." for line in lines[:-1]]
    return " ".join([*ended, lines[-1]])
