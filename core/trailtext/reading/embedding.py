"""The sentence model: where its files come from, and a text's vector."""

import hashlib
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

from trailtext.errors import Misconfigured, Unavailable

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_NETWORK, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_SHA256 = {
    _NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
_MOST_TOKENS = 128


class Embedder:
    def __init__(self, folder: Path | None, *, download: bool) -> None:
        network, tokenizer = fetch(folder, download=download)
        # Imported here so that a process without the model does not hold them in memory.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        editable = Tokenizer.from_file(tokenizer)
        editable.padding, editable.truncation = None, Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = editable.compile()

    def embed(self, text: str) -> NDArray[np.float32]:
        """A unit vector. Texts go singly, as a quantised batch changes each text's numbers."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def fetch(folder: Path | None, *, download: bool) -> list[Path]:
    """The model's files, from the operator's folder or else from Hugging Face's cache."""
    return [_checked(name, folder, download) for name in _SHA256]


def _checked(name: str, folder: Path | None, download: bool) -> Path:
    path = folder.expanduser() / name if folder else _from_hub(name, download)
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Misconfigured(f"{path} could not be read: {error.strerror}.") from None
    if digest != _SHA256[name]:
        raise Misconfigured(f"{path} is not {name} of {REPOSITORY}: its SHA-256 differs.")
    return path


def _from_hub(name: str, download: bool) -> Path:
    try:
        return Path(
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_files_only=not download)
        )
    except Exception as error:  # The client raises its HTTP library's errors as well as its own.
        cause = f"could not be downloaded ({type(error).__name__})" if download else "is not here"
        raise Unavailable(f"The sentence model {REPOSITORY} {cause}.") from error
