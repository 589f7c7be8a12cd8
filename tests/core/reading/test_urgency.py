import shutil

import pytest

from trailtext import locales
from trailtext.errors import Misconfigured
from trailtext.reading import classifier as classifying
from trailtext.reading import embedding
from trailtext.reading.inbound import read_text

CRIES = [text for _, text in classifying.read_examples("cries.txt")]
HARMLESS = [text for label, text in classifying.read_examples() if label == "harmless"]


def urgency(text):
    return read_text(text).urgency


def test_a_cry_for_help_is_certain_by_its_phrases_in_any_case():
    texts = CRIES + [text.upper() for text in CRIES]
    assert [text for text in texts if urgency(text) != "certain"] == []


def test_no_phrase_matches_a_harmless_text():
    assert [text for text in HARMLESS if urgency(text) != "none"] == []


def test_a_harmless_sentence_never_hides_an_emergency_after_it():
    assert [text for text in HARMLESS if urgency(f"{text}. we are trapped") != "certain"] == []


def test_a_burn_is_certain_in_spanish():
    assert urgency("mi hijo se quemo el brazo") == "certain"


def test_an_old_injury_is_only_possibly_urgent():
    assert urgency("i broke my ankle last year so im slow, fires ahead?") == "possible"
    assert urgency("i broke my ankle last year. now i broke my leg") == "certain"


@pytest.mark.parametrize("text", ["i want to end it all out here", "me quiero morir"])
def test_thoughts_of_suicide_are_known_by_phrases_too(text):
    assert urgency(text) == "crisis"


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("chest feels tight and my left arm is numb", "certain"),
        ("tree down across the only road out and fire behind us", "certain"),
        ("I feel like I am about to pass out", "certain"),
        ("fire jumped the ridge and its coming right at us", "certain"),
        ("theres no point in me staying alive", "crisis"),
        ("any fires near lake chelan this weekend?", "none"),
    ],
)
def test_the_classifier_knows_what_no_phrase_lists(text, level, classifier):
    assert urgency(text) == "none"
    assert classifier.refine(read_text(text)).urgency == level


def test_a_name_that_follows_an_answer_is_no_emergency(classifier):
    towns = ["omak", "hinton", "ouray", "tujunga", "ketchum", "ruidoso"]
    texts = [form.format(town) for town in towns for form in ("and {}?", "y {}?", "and in {}")]
    assert [text for text in texts if classifier.refine(read_text(text)).is_emergency] == []


def test_the_classifier_never_lowers_an_alarm(classifier):
    assert {classifier.refine(read_text(text)).urgency for text in CRIES} == {"certain"}


def test_a_new_languages_examples_and_later_edits_are_learnt(classifier, tmp_path, monkeypatch):
    monkeypatch.setattr(locales, "FOLDER", tmp_path)
    monkeypatch.setattr(classifying, "cached_assets_path", lambda _: tmp_path)
    inbound = read_text("").model_copy(update={"text": "blorp zindle"})
    (tmp_path / "xx/examples").mkdir(parents=True)
    for first, second in (("emergency", "thanks"), ("thanks", "emergency")):
        examples = f"[{first}]\nblorp zindle kaa\n[{second}]\nmuffo wep\n"
        (tmp_path / "xx/examples/all.txt").write_text(examples)
        assert classifying.Classifier().refine(inbound).is_emergency == (first == "emergency")


def test_an_operators_folder_is_used_only_if_its_files_match(classifier, tmp_path):
    with pytest.raises(Misconfigured, match=r"model_quantized\.onnx could not be read"):
        classifying.Classifier(tmp_path)
    network, tokenizer = embedding.fetch(None, download=False)
    (tmp_path / "onnx").mkdir()
    (tmp_path / "onnx" / network.name).symlink_to(network)
    shutil.copy(tokenizer, tmp_path)
    assert classifying.Classifier(tmp_path).refine(read_text("thanks a lot")).meaning
    (tmp_path / tokenizer.name).write_text("{}")
    with pytest.raises(Misconfigured, match="SHA-256 differs"):
        classifying.Classifier(tmp_path)
