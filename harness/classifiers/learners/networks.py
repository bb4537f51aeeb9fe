"""The layers of the five neural classifiers. Each maps word ranks to one logit."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

_COURSE_DIMENSIONS = 32
_SMALL_SPREAD = 0.003  # for embeddings that are flattened, where their initial noise adds up
_LSTM_STARTS: dict[str, Callable[[Tensor], Tensor]] = {
    "weight_ih_l0": nn.init.xavier_uniform_,
    "weight_hh_l0": nn.init.orthogonal_,
}


def _embedding(words: int, dimensions: int, spread: float = 0.05) -> nn.Embedding:
    """An embedding with small initial weights. PyTorch's default is too large for few epochs."""
    start = torch.empty(words + 1, dimensions).uniform_(-spread, spread)
    start[0] = 0  # padding and unknown words add nothing
    return nn.Embedding(words + 1, dimensions, padding_idx=0, _weight=start)


def _three_layers(inputs: int) -> nn.Sequential:
    layers: list[nn.Module] = [nn.Flatten()]
    for size, dropout in ((inputs, 0.2), (50, 0.5), (50, 0.5)):
        layers += [nn.Linear(size, 50), nn.ReLU(), nn.Dropout(dropout)]
    return nn.Sequential(*layers, nn.Linear(50, 1))


class _ChannelsFirst(nn.Module):
    def forward(self, embedded: Tensor) -> Tensor:
        return embedded.transpose(1, 2)


class _LastState(nn.Module):
    def __init__(self, units: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(_COURSE_DIMENSIONS, units, batch_first=True)
        # Started as in Keras, with the forget gate open, it remembers much further back.
        for name, parameter in self.lstm.named_parameters():
            _LSTM_STARTS.get(name, nn.init.zeros_)(parameter)
        nn.init.ones_(self.lstm.get_parameter("bias_ih_l0").data[units : 2 * units])

    def forward(self, embedded: Tensor) -> Tensor:
        state: Tensor = self.lstm(embedded)[1][0][-1]
        return state


class _MeanEmbedding(nn.Module):
    def __init__(self, words: int, dimensions: int) -> None:
        super().__init__()
        self.embedding = _embedding(words, dimensions)

    def forward(self, ranks: Tensor) -> Tensor:
        return nn.functional.embedding_bag(ranks, self.embedding.weight, mode="mean", padding_idx=0)


class _MaxOverTime(nn.Module):
    def __init__(self, dimensions: int, filters: int, widths: range) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Conv1d(dimensions, filters, width) for width in widths)

    def forward(self, embedded: Tensor) -> Tensor:
        return torch.cat([f(embedded).max(dim=2).values for f in self.filters], dim=1).relu()


def mlp(words: int, length: int) -> nn.Module:
    """Flattened embeddings, into three dense layers."""
    return nn.Sequential(
        _embedding(words, _COURSE_DIMENSIONS, _SMALL_SPREAD),
        _three_layers(length * _COURSE_DIMENSIONS),
    )


def cnn(words: int, length: int) -> nn.Module:
    """One convolution and max-pooling, into the same three layers."""
    return nn.Sequential(
        _embedding(words, _COURSE_DIMENSIONS, _SMALL_SPREAD),
        _ChannelsFirst(),
        # A bias or a ReLU here shifts thousands of inputs at once, which kills the next ReLUs.
        nn.Conv1d(_COURSE_DIMENSIONS, 32, 3, padding="same", bias=False),
        nn.MaxPool1d(2),
        _three_layers(length // 2 * 32),
    )


def lstm(words: int, length: int) -> nn.Module:
    """An LSTM's last state, into one dense layer."""
    return nn.Sequential(
        _embedding(words, _COURSE_DIMENSIONS),
        _LastState(32),
        nn.Dropout(0.2),
        nn.Linear(32, 256),
        nn.ReLU(),
        nn.Dropout(0.2),
        nn.Linear(256, 1),
    )


def nbow(words: int, length: int) -> nn.Module:
    """The neural bag of words: the mean of the embeddings, into one dense layer."""
    return nn.Sequential(
        _MeanEmbedding(words, 64), nn.Linear(64, 32), nn.ReLU(), nn.Dropout(0.2), nn.Linear(32, 1)
    )


def kim_cnn(words: int, length: int) -> nn.Module:
    """Kim's (2014) network: filters of three widths, and each one's maximum over time."""
    return nn.Sequential(
        _embedding(words, 64),
        _ChannelsFirst(),
        _MaxOverTime(64, 100, range(3, 6)),
        nn.Dropout(0.5),
        nn.Linear(300, 1),
    )


class Architecture(NamedTuple):
    """A network's layers, given the number of words and a review's length, and how it trains."""

    layers: Callable[[int, int], nn.Module]
    description: str
    longest_gradient: float | None = None  # a longer one is clipped


ARCHITECTURES = {
    "mlp": Architecture(mlp, "A multilayer perceptron"),
    "cnn": Architecture(cnn, "A convolutional network"),
    # One explosion can undo all that it learned.
    "lstm": Architecture(lstm, "An LSTM", longest_gradient=1),
    "nbow": Architecture(nbow, "A network that averages its input"),
    "kim_cnn": Architecture(kim_cnn, "Kim's convolutional network"),
}
