"""Runs a pretrained model on reviews. Three kinds of model are understood.

An instruction-tuned encoder-decoder is asked whether a review is positive; a two-class classifier
gives its own verdict; any other model gives the mean of its hidden states, as an embedding.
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
from harness.errors import HarnessError, abbreviate
from harness.features.encoder import acceleration

_ASKING_FOR_A_VERDICT = "Review: {} Is this review positive or negative?"
_ASKING_FOR_A_STATE = "Review: {} Is this review positive, neutral or negative?"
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
        architectures = " ".join(config.architectures or ())
        self._is_asked = False
        if "SequenceClassification" in architectures and config.num_labels == 2:
            kind, self._output = transformers.AutoModelForSequenceClassification, self._verdict
        elif "EncoderModel" in architectures:  # half of an encoder-decoder, such as Sentence-T5
            kind, self._output = transformers.AutoModelForTextEncoding, self._embedding
        elif config.is_encoder_decoder:
            kind, self._output = transformers.AutoModelForSeq2SeqLM, self._answer
            self._is_asked = True
        else:
            kind, self._output = transformers.AutoModel, self._embedding
        self._model = _with_all_weights(kind, name, source).eval()
        if torch.cuda.is_available():
            self._model.to("cuda")
        elif self._is_asked and config.model_type == "t5":
            acceleration.speed_up_t5(self._model)
        positions = getattr(config, "max_position_embeddings", None)
        self._room = min(positions, self._tokenizer.model_max_length) - 24 if positions else None

    def word_pieces(
        self, sentences: list[str], subjectivity: Array, pieces: int, output: str
    ) -> list[int]:
        """The model's input for one review, of which it reads at most `pieces` word pieces."""
        pieces = min(pieces, self._room or pieces)
        text = self._extract(sentences, subjectivity, pieces) if sentences else ""
        if self._is_asked:
            prompt = _ASKING_FOR_A_VERDICT if output == "verdict" else _ASKING_FOR_A_STATE
            text = prompt.format(text)
        return list(self._tokenizer(text or ".").input_ids)

    def read(self, batch: list[list[int]], output: str) -> Array:
        """A row for each input. They are equally long, so that padding changes none of them."""
        with torch.inference_mode():
            outputs = self._output(torch.tensor(batch, device=self._model.device), output)
            return np.asarray(outputs.float().cpu().numpy().reshape(len(batch), -1))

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

    def _answer(self, ids: Any, output: str) -> Any:
        """The log odds of the answer "positive", or else the decoder's first hidden state."""
        start = torch.full_like(ids[:, :1], self._model.config.decoder_start_token_id)
        if output != "verdict":
            read = self._model.get_encoder()(input_ids=ids).last_hidden_state
            decoder = self._model.get_decoder()
            return decoder(input_ids=start, encoder_hidden_states=read, use_cache=False)[0]
        logits = self._model(input_ids=ids, decoder_input_ids=start, use_cache=False).logits[:, 0]
        answers = self._tokenizer(list(_ANSWERS), add_special_tokens=False).input_ids
        negative, positive = (logits[:, pieces[0]].float() for pieces in answers)
        return positive - negative

    def _verdict(self, ids: Any, output: str) -> Any:
        first, second = self._model(input_ids=ids).logits.float().T
        return second - first

    def _embedding(self, ids: Any, output: str) -> Any:
        """The mean state of the last layer, or those of a third, two thirds and all of the way."""
        if output != "layers":
            return self._model(input_ids=ids).last_hidden_state.float().mean(dim=1)
        states = self._model(input_ids=ids, output_hidden_states=True).hidden_states
        depth = len(states) - 1
        means = [states[depth * third // 3].float().mean(dim=1) for third in (1, 2, 3)]
        return torch.cat(means, dim=1)


def _with_all_weights(kind: Any, name: str, source: dict[str, Any]) -> Any:
    """Load a model. transformers would fill any missing weights with random numbers."""
    model, loaded = kind.from_pretrained(
        name, dtype=acceleration.fastest_dtype(), output_loading_info=True, **source
    )
    # An embedding is made of hidden states, so it needs no pooler.
    missing = [key for key in loaded["missing_keys"] if not key.startswith("pooler.")]
    if missing:
        raise HarnessError(f"its files lack the weights {abbreviate(sorted(missing), 2)}.")
    return model
