"""Runs a pretrained model on one review. Three kinds of model are understood.

An instruction-tuned encoder-decoder is asked whether the review is positive; a two-class
classifier gives its own verdict; any other model gives the mean of its last hidden states.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from huggingface_hub import hf_hub_download

from harness.arrays import Array
from harness.errors import HarnessError
from harness.features import acceleration

_BEFORE, _AFTER = "Review:", "Is this review positive or negative?"
_ANSWERS = ("negative", "positive")
_BONUS_FOR_BEING_LAST = 2


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client and transformers have many kinds between them
        reason = str(error).strip().partition("\n")[0]
        raise HarnessError(
            f"The model {name} could not be loaded: {reason}\n"
            "Name one on Hugging Face, or a folder, with encoder:model=..."
        ) from error


@cache
def commit(name: str, revision: str | None) -> str:
    """The commit that a model's name and revision stand for on the hub."""
    with _loading(name):
        return Path(hf_hub_download(name, "config.json", revision=revision)).parent.name


@lru_cache(maxsize=1)
def load(name: str, version: str, is_folder: bool) -> "Reader":
    """Load a model from a folder, or from the hub at a commit. The last one stays in memory."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with _loading(name):
        return Reader(name, None if is_folder else version)


class Reader:
    """A pretrained model with its tokeniser."""

    def __init__(self, name: str, revision: str | None) -> None:
        source = {"revision": revision, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(name, **source)
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        is_classifier = any("SequenceClassification" in a for a in config.architectures or ())
        if is_classifier and config.num_labels == 2:
            kind, self._output = transformers.AutoModelForSequenceClassification, self._verdict
        elif config.is_encoder_decoder:
            kind, self._output = transformers.AutoModelForSeq2SeqLM, self._answer
        else:
            kind, self._output = transformers.AutoModel, self._embedding
        is_cpu = not torch.cuda.is_available()
        self._model = kind.from_pretrained(
            name,
            dtype=acceleration.fastest_dtype(),
            **source,
        ).to("cpu" if is_cpu else "cuda")
        self._model.eval()
        if is_cpu and config.model_type == "t5":
            acceleration.speed_up_t5(self._model)
        positions = getattr(config, "max_position_embeddings", None)
        self._room = min(positions, self._tokenizer.model_max_length) - 24 if positions else None

    def read(self, sentences: list[str], subjectivity: Array, pieces: int) -> Array:
        """The model's output for one review, of which it reads at most `pieces` word pieces."""
        pieces = min(pieces, self._room or pieces)
        text = self._extract(sentences, subjectivity, pieces) if sentences else ""
        with torch.inference_mode():
            return np.atleast_1d(self._output(text).float().cpu().numpy())

    def _extract(self, sentences: list[str], subjectivity: Array, pieces: int) -> str:
        """The sentences that fit, in their order; opinions and the ending are kept first."""
        encoded = self._tokenizer(sentences, add_special_tokens=False).input_ids
        lengths = np.array([len(ids) for ids in encoded])
        lateness = np.arange(len(lengths)) / len(lengths)
        merit = subjectivity / np.sqrt(lengths + 1) + _BONUS_FOR_BEING_LAST * lateness
        order = np.argsort(-merit, kind="stable")
        kept = order[np.cumsum(lengths[order]) <= pieces]
        if not len(kept):  # one very long sentence
            return str(self._tokenizer.decode(encoded[order[0]][-pieces:]))
        return " ".join(sentences[n] for n in np.sort(kept))

    def _inputs(self, text: str) -> Any:
        return self._tokenizer(text, return_tensors="pt").to(self._model.device)

    def _answer(self, text: str) -> Any:
        start = torch.tensor([[self._model.config.decoder_start_token_id]]).to(self._model.device)
        ids = self._inputs(f"{_BEFORE} {text} {_AFTER}").input_ids
        logits = self._model(input_ids=ids, decoder_input_ids=start, use_cache=False).logits[0, 0]
        answers = self._tokenizer(list(_ANSWERS), add_special_tokens=False).input_ids
        negative, positive = (logits[pieces[0]].float() for pieces in answers)
        return positive - negative

    def _verdict(self, text: str) -> Any:
        first, second = self._model(**self._inputs(text)).logits[0].float()
        return second - first

    def _embedding(self, text: str) -> Any:
        return self._model(**self._inputs(text or ".")).last_hidden_state[0].float().mean(dim=0)
