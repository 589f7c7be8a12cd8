"""A language is a folder of catalogues."""

import codecs
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest
from babel.dates import get_day_names, get_month_names
from babel.messages.pofile import read_po, write_po

from trailtext import locales

ROOT = Path(__file__).parents[2]
NAMES = {"Alder", "Birch", "Eaton", "Palisades", "Sunset", "Etna", "Pasadena", "Riverside"}
NAMES |= {"BC", "CA", "LA", "County", "PCT", "USFS", "NWS", "PDT", "I", "F", "C"}
"""What the scenes themselves hold, and units that every language writes alike."""


def made_up(text):
    """Each word is scrambled and starts with a Q, and the fields are left alone."""

    def scrambled(word):
        return word[0] if word[0].startswith("{") else f"Q{codecs.encode(word[0], 'rot13')[1:]}"

    return re.sub(r"\{.*?\}|[A-Za-z]+", scrambled, text)


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def forms(message):
    return message.string if message.pluralizable else [message.string]


def test_a_third_language_needs_only_a_folder_and_leaves_no_english(tmp_path):
    copy = shutil.copytree(locales.FOLDER.parent, tmp_path / "trailtext")
    (folder := copy / "locales" / "fi").mkdir()
    for path in (locales.FOLDER / "en").glob("*.po"):
        with path.open("rb") as file:
            catalogue = read_po(file)
        for message in catalogue:
            if message.id and not str(message.id).startswith("format."):
                changed = tuple(map(made_up, forms(message)))
                message.string = changed if message.pluralizable else changed[0]
            elif message.id:
                message.string = re.sub("'[ap]m'", "", message.string)
        with (folder / path.name).open("wb") as file:
            write_po(file, catalogue)
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-m", "tests.languages.speak", "fi"]
    env = os.environ | {"PYTHONPATH": path}
    spoken = json.loads(subprocess.check_output(command, cwd=ROOT, env=env))

    dates = [*get_month_names("abbreviated", locale="fi").values()]
    dates += get_day_names("wide", locale="fi").values()
    # Babel supplies the names of months and days, and the "and" of a list.
    allowed = NAMES | {"ja"} | set(re.findall(r"\w+", " ".join(dates)))
    assert len(spoken["texts"]) > 200
    assert len(spoken["map"]) > 8
    # A map's credits are its sources' own names.
    lines = [line for line in (*spoken["texts"], *spoken["map"]) if "NIFC" not in line]
    words = {word for line in lines for word in re.findall(r"[^\W\d]+", line)}
    assert {word for word in words if word[0] not in "Qq"} - allowed == set()


@pytest.mark.parametrize("language", locales.LANGUAGES)
def test_a_translation_has_every_message_and_uses_only_fields_that_english_has(language):
    translated = locales.catalogue(language)
    for message in filter(lambda message: message.id, locales.catalogue(locales.ENGLISH)):
        key = message.id[0] if message.pluralizable else message.id
        assert key in translated
        known = {"count", "level"}.union(*map(fields, forms(message)))
        assert all(fields(form) <= known for form in forms(translated[key])), key
