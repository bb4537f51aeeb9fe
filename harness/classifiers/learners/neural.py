"""One seeded training loop for all the networks: Adam on binary cross-entropy."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from harness.arrays import Array, Arrays, nest, unnest
from harness.classifiers.base import Classifier, Fitted, Training
from harness.classifiers.learners.networks import ARCHITECTURES, Architecture
from harness.corpus.reviews import Reviews
from harness.errors import SettingError, UsageError
from harness.features.base import FittedFeatures
from harness.features.sets.bag import Bag
from harness.labels.classes import POSITIVE, Classes
from harness.labels.scores import from_signed
from harness.parallel import cancellation
from harness.parallel.pace import Pace
from harness.results.details import CurvePoint, Details, Reasons
from harness.text.documents import Documents

_SHORTEST, _LONGEST = 5, 10_000  # words; the widest filter needs the first
_SLOW_FROM_STEPS = 30_000
_SCORED_AT_ONCE = 128

_one_at_a_time = threading.Lock()  # PyTorch has one random generator, and uses every core


@dataclass(frozen=True)
class FittedNetwork(Fitted):
    """A network's parameters, and the length that it cuts or pads reviews to."""

    definition: "Neural"
    length: int
    parameters: Arrays
    curve: Array  # each epoch's mean loss and accuracy; empty in a saved model

    def score(self, documents: Documents) -> Array:
        ranks = self.definition.ranks(self.features, documents, self.length)
        with _seeded(0) as device, torch.no_grad():
            network = self.definition.architecture.layers(len(self.features), self.length)
            network.load_state_dict({n: torch.tensor(a) for n, a in self.parameters.items()})
            network.to(device).eval()
            logits = []
            for batch in torch.split(ranks, _SCORED_AT_ONCE):
                cancellation.check()
                logits.append(network(batch.to(device)).cpu())
        return from_signed(torch.cat(logits).ravel().double().numpy())

    def explain(self, documents: Documents, answers: Array, most: int) -> list[Reasons]:
        raise UsageError("A neural network's score is no sum of terms, so it cannot be explained.")

    def details(self, scored: dict[str, Reviews]) -> Details:
        points = enumerate(self.curve.tolist(), 1)
        return Details(curves=[CurvePoint("train", epoch, *point) for epoch, point in points])

    def to_arrays(self) -> Arrays:
        length = {"length": np.array(self.length)}
        return super().to_arrays() | length | nest("network", self.parameters)

    def run_arrays(self) -> Arrays:
        return {"curve": self.curve}


@dataclass(frozen=True)
class Neural(Classifier):
    """One of the networks, on the last words of each review."""

    features: Bag
    network: str = "mlp"
    epochs: int = 2
    batch_size: int = 10
    learning_rate: float = 0.001
    length_percentile: float = 70  # reviews are cut or padded to this percentile of length

    fixed = ("network", "counts", "unit_length", "tfidf", "bigrams")
    libraries = ("torch",)
    takes_many_classes = False

    @property
    def architecture(self) -> Architecture:
        """The network that `network` names."""
        return ARCHITECTURES[self.network]

    def describe_learner(self) -> str:
        return f"{self.architecture.description}, trained for {self.epochs} epochs, on"

    def describe(self) -> str:
        return f"{self.describe_learner()} embeddings of each review's last words."

    def check(self) -> None:
        if self.length_percentile > 100 or not 0 < self.learning_rate <= 1:
            raise SettingError(
                "length_percentile goes up to 100, and learning_rate from 0 to 1.",
                "length_percentile",
                "learning_rate",
            )

    def why_slow(self, reviews: Reviews, solver: str) -> str:
        steps = self.epochs * len(reviews) // self.batch_size
        if steps < _SLOW_FROM_STEPS:
            return ""
        return f"it takes {steps:,} steps. A larger batch_size, or fewer epochs, is quicker"

    def fit(self, training: Training) -> FittedNetwork:
        documents = training.reviews.documents
        features = self.features.fit(training.reviews)
        percentile = np.percentile(self.features.lengths(documents), self.length_percentile)
        length = int(np.clip(round(percentile), _SHORTEST, _LONGEST))
        with _seeded(training.seed) as device:
            network = self.architecture.layers(len(features), length).to(device)
            ranks = self.ranks(features, documents, length).to(device)
            targets = torch.from_numpy(training.reviews.labels == POSITIVE).float().to(device)
            curve = np.array(list(self._train(network, ranks, targets)))
        parameters = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
        return FittedNetwork(features, self, length, parameters, curve)

    def restore(self, arrays: Arrays, classes: Classes) -> FittedNetwork:
        features, length = self.features.restore(arrays), int(arrays["length"])
        curve = arrays.get("curve", np.empty(0))
        return FittedNetwork(features, self, length, unnest("network", arrays), curve)

    def ranks(self, features: FittedFeatures, documents: Documents, length: int) -> Tensor:
        """The network's input: each document's last words, as frequency ranks."""
        return torch.from_numpy(self.features.ranks(features.names(), documents, length))

    def _train(
        self, network: nn.Module, ranks: Tensor, targets: Tensor
    ) -> Iterator[tuple[float, float]]:
        """Yields each epoch's mean loss and accuracy."""
        optimiser = torch.optim.Adam(network.parameters(), self.learning_rate, fused=True)
        pace, seen = Pace(self.network), 0
        for _ in range(self.epochs):
            totals = torch.zeros(2, device=ranks.device)
            order = torch.randperm(len(ranks)).to(ranks.device)
            for batch in torch.split(order, self.batch_size):
                cancellation.check()
                pace.report(seen / (self.epochs * len(ranks)))
                seen += len(batch)
                logits = network(ranks[batch]).ravel()
                loss = nn.functional.binary_cross_entropy_with_logits(logits, targets[batch])
                optimiser.zero_grad()
                torch.autograd.backward(loss)
                if longest := self.architecture.longest_gradient:
                    nn.utils.clip_grad_norm_(network.parameters(), longest)
                optimiser.step()
                totals[0] += loss.detach() * len(batch)
                totals[1] += ((logits > 0) == targets[batch]).sum()
            yield float(totals[0]) / len(ranks), float(totals[1]) / len(ranks)


@contextmanager
def _seeded(seed: int) -> Iterator[torch.device]:
    """Seed PyTorch and yield the device. The caller's random state is restored afterwards."""
    with (
        _one_at_a_time,
        torch.random.fork_rng(),
        torch.backends.cudnn.flags(enabled=True, deterministic=True),
    ):
        torch.manual_seed(seed)
        yield torch.device("cuda" if torch.cuda.is_available() else "cpu")
