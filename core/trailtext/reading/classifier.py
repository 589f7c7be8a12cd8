"""What a text means: logistic regression over its sentence vector and its spelling.

It learns from `locales/LANG/examples/*.txt`. The weights are cached under a hash of the model, the
examples and this file, so they cannot be stale. `python -m trailtext.reading.classifier` fetches
the model and fills that cache.
"""

import contextlib
import hashlib
import re
import uuid
import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np
from huggingface_hub import cached_assets_path
from numpy.typing import NDArray

from trailtext import locales
from trailtext.errors import Misconfigured
from trailtext.reading import urgency
from trailtext.reading.embedding import REVISION, Embedder
from trailtext.reading.gist import Gist, clauses
from trailtext.reading.keywords import words_of
from trailtext.records.inbound import Inbound, Meaning

_URGENT = ("emergency", "crisis")
_HARMLESS = "harmless"
"""Examples with this label are of no one request, and teach urgency only."""
_SPELLING_BUCKETS = 4096
_SPELLING_WEIGHT = 0.75
_URGENCY_DECAY, _REQUEST_DECAY = 2.5e-4, 3e-5
_STEPS, _MOMENTUM = 200, 0.9
_SURE = 0.55
_NOT_WORDS = re.compile(r"https?://\S+|-?\d+\.\d{3,}")

Floats = NDArray[np.float32]


class Classifier:
    def __init__(self, folder: Path | None = None, *, download: bool = False) -> None:
        """Raises `Unavailable` or `Misconfigured` if the sentence model cannot be had."""
        self._embedder = Embedder(folder, download=download)
        examples = read_examples()
        self._requests = sorted({label for label, _ in examples} - {*_URGENT, _HARMLESS})
        weights = self._cached_weights(examples)
        self._urgency_weights, self._request_weights = np.hsplit(weights, [len(_URGENT) + 1])

    def refine(self, inbound: Inbound) -> Inbound:
        """The reading with its meaning, and with its urgency judged again."""
        text = _NOT_WORDS.sub(" ", inbound.text)
        if (
            inbound.meaning
            or inbound.keyword
            or inbound.reaction
            or not any(map(str.isalpha, text))
        ):
            return inbound
        features = self._features(text)
        emergency, crisis, _ = _judged(features, self._urgency_weights).tolist()
        requests = _judged(features, self._request_weights)
        sentence, others = self._by_sentence(text)
        meaning = Meaning(
            request=self._requests[requests.argmax()],
            probability=round(float(requests.max()), 2),
            others=others,
            danger=round(max(emergency + crisis, sentence), 2) if inbound.urgency == "none" else 1,
            crisis=round(crisis, 2),
        )
        level = urgency.with_meaning(inbound, emergency, crisis, sentence)
        return inbound.model_copy(update={"meaning": meaning, "urgency": level})

    def _by_sentence(self, text: str) -> tuple[float, list[str]]:
        """A long text can hide one urgent sentence, or a second question.

        Returns the highest danger of any sentence alone, and what each question surely asks.
        """
        sentences = clauses(text)
        if len(sentences) < 2:
            return 0, []
        chosen = list(dict.fromkeys([*sentences[:2], *sentences[-2:]]))
        features = np.stack([self._features(sentence) for sentence in chosen])
        asked = [
            self._requests[row.argmax()]
            for each, row in zip(chosen, _judged(features, self._request_weights), strict=True)
            if row.max() >= _SURE and Gist(each).is_question
        ]
        return 1 - float(_judged(features, self._urgency_weights)[:, -1].min()), asked

    def _features(self, text: str) -> Floats:
        """The model knows English. Spelling carries other languages, and typos."""
        words = words_of(text)
        padded = f" {' '.join(words)} "
        pieces = [padded[at : at + 4] for at in range(len(padded) - 3)]
        spelling = np.zeros(_SPELLING_BUCKETS, np.float32)
        for piece in {*words, *pieces, *map(" ".join, pairwise(words))}:
            code = zlib.crc32(piece.encode())
            spelling[code % _SPELLING_BUCKETS] += 1 if code >> 31 else -1
        spelling *= _SPELLING_WEIGHT / max(float(np.linalg.norm(spelling)), 1)
        intercept = np.array([0.3], np.float32)
        return np.concatenate([self._embedder.embed(padded), spelling, intercept])

    def _cached_weights(self, examples: list[tuple[str, str]]) -> Floats:
        recipe = repr((REVISION, examples)).encode() + Path(__file__).read_bytes()
        name = f"{hashlib.sha256(recipe).hexdigest()[:32]}.npy"
        with contextlib.suppress(OSError, ValueError, EOFError):
            cached: Floats = np.load(cached_assets_path("trailtext") / name)
            return cached
        weights = self._train(examples)
        with contextlib.suppress(OSError):
            partial = cached_assets_path("trailtext") / f"{uuid.uuid4()}.npy"
            np.save(partial, weights)
            partial.replace(partial.with_name(name))
        return weights

    def _train(self, examples: list[tuple[str, str]]) -> Floats:
        """A column for each urgent label, one for all the rest, and one for each request."""
        features = np.stack([self._features(text) for _, text in examples])
        labels = np.array([[label] for label, _ in examples])
        urgent, requests = labels == _URGENT, labels == self._requests
        levels = np.column_stack([urgent, ~urgent.any(axis=1)])
        asking = requests.any(axis=1)
        return np.hstack(
            [
                _fit(features, levels, _URGENCY_DECAY, rate=10),
                _fit(features[asking], requests[asking], _REQUEST_DECAY, rate=60, balance=0.5),
            ]
        )


def _fit(
    features: Floats, wanted: NDArray[np.bool_], decay: float, rate: float, balance: float = 0
) -> Floats:
    """Gradient descent with momentum, on one coefficient for each example and label."""
    similarity = features @ features.T
    # Otherwise the label with the most examples would win whenever a text is unlike any.
    weight = (wanted @ wanted.sum(axis=0, dtype=np.float32))[:, None] ** -balance
    weight /= weight.sum()
    shares, velocity = np.zeros((2, *wanted.shape), np.float32)
    for _ in range(_STEPS):
        error = (_softmax(similarity @ shares) - wanted) * weight
        velocity = _MOMENTUM * velocity - rate * (error + decay * shares)
        shares += velocity
    weights: Floats = features.T @ shares
    return weights


def read_examples(files: str = "*.txt") -> list[tuple[str, str]]:
    """Each label with a text. A file has one text a line, under a `[label]` line."""
    examples = []
    for path in sorted(locales.FOLDER.glob(f"*/examples/{files}")):
        label = None
        for line in filter(None, map(str.strip, path.read_text("utf-8-sig").splitlines())):
            if heading := re.fullmatch(r"\[(\w+)\]", line):
                label = heading[1]
            elif not line.startswith("#"):
                if label is None:
                    raise Misconfigured(f"{path} has a text before its first [label].")
                examples.append((label, line))
    return examples


def _judged(features: Floats, weights: Floats) -> Floats:
    """Not by `@`, whose threads spin for far longer than so small a product takes."""
    return _softmax(np.einsum("...f,fl->...l", features, weights))


def _softmax(scores: Floats) -> Floats:
    raised: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    raised /= raised.sum(axis=-1, keepdims=True)
    return raised


if __name__ == "__main__":
    Classifier(download=True)
