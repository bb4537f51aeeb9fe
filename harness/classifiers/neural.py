"""One seeded training loop for all the networks: Adam on binary cross-entropy."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from harness import cancellation
from harness.arrays import Array, Arrays, nest, unnest
from harness.classifiers import networks
from harness.classifiers.base import RUN_ONLY, Classifier, Training
from harness.corpus.documents import Documents, Labelled
from harness.errors import UsageError
from harness.features.bag import Bag

_SHORTEST, _LONGEST = 5, 10_000  # words; the widest filter needs the first
_SCORED_AT_ONCE = 128

_one_at_a_time = threading.Lock()  # PyTorch has one random generator, and uses every core


@dataclass(frozen=True)
class Neural(Classifier):
    features: Bag
    network: str = "mlp"  # a function in `networks`
    epochs: int = 2
    batch_size: int = 10
    learning_rate: float = 0.001
    length_percentile: float = 70  # reviews are cut or padded to this percentile of length

    fixed = ("features", "network", "counts", "unit_length", "bigrams")

    def check(self) -> None:
        if self.length_percentile > 100 or not 0 < self.learning_rate <= 1:
            raise UsageError("length_percentile goes up to 100, and learning_rate from 0 to 1.")

    def fit(self, training: Training) -> Arrays:
        documents = training.reviews.documents
        learned = self.features.fit(training.reviews)
        length = np.percentile(self.features.lengths(documents), self.length_percentile)
        learned["length"] = np.array(np.clip(round(length), _SHORTEST, _LONGEST))
        with _seeded(training.seed) as device:
            network, ranks = self._build(learned).to(device), self._ranks(learned, documents)
            targets = torch.from_numpy(training.reviews.labels > 0).float()
            curve = list(self._train(network, ranks.to(device), targets.to(device)))
        state = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
        return learned | nest("network", state) | {f"{RUN_ONLY}curve": np.array(curve)}

    def score(self, learned: Arrays, documents: Documents) -> Array:
        state = {name: torch.tensor(array) for name, array in unnest("network", learned).items()}
        with _seeded(0) as device, torch.no_grad():
            network, logits = self._build(learned).to(device).eval(), []
            network.load_state_dict(state)
            for batch in self._ranks(learned, documents).split(_SCORED_AT_ONCE):  # type: ignore[no-untyped-call]
                cancellation.check()
                logits.append(network(batch.to(device)).cpu())
        return torch.cat(logits).ravel().double().numpy()

    def details(self, learned: Arrays, scored: dict[str, Labelled]) -> dict[str, Any]:
        points = enumerate(learned[f"{RUN_ONLY}curve"].tolist(), 1)
        return {"curves": [("train", epoch, *point) for epoch, point in points]}

    def _build(self, learned: Arrays) -> nn.Module:
        layers = getattr(networks, self.network)
        network: nn.Module = layers(len(learned["order"]), int(learned["length"]))
        return network

    def _ranks(self, learned: Arrays, documents: Documents) -> Tensor:
        return torch.from_numpy(self.features.ranks(learned, documents, int(learned["length"])))

    def _train(
        self, network: nn.Module, ranks: Tensor, targets: Tensor
    ) -> Iterator[tuple[float, float]]:
        """Yields each epoch's mean loss and accuracy."""
        optimiser = torch.optim.Adam(network.parameters(), self.learning_rate, fused=True)
        for _ in range(self.epochs):
            totals = torch.zeros(2, device=ranks.device)
            order = torch.randperm(len(ranks)).to(ranks.device)
            for batch in torch.split(order, self.batch_size):
                cancellation.check()
                logits = network(ranks[batch]).ravel()
                loss = nn.functional.binary_cross_entropy_with_logits(logits, targets[batch])
                optimiser.zero_grad()
                torch.autograd.backward(loss)
                if self.network == "lstm":  # one exploding gradient can undo all that it learned
                    nn.utils.clip_grad_norm_(network.parameters(), 1)
                optimiser.step()
                totals[0] += loss.detach() * len(batch)
                totals[1] += ((logits > 0) == targets[batch]).sum()
            yield float(totals[0]) / len(ranks), float(totals[1]) / len(ranks)


@contextmanager
def _seeded(seed: int) -> Iterator[torch.device]:
    """Leaves the caller's own random numbers as they were."""
    with (
        _one_at_a_time,
        torch.random.fork_rng(),
        torch.backends.cudnn.flags(enabled=True, deterministic=True),
    ):
        torch.manual_seed(seed)
        yield torch.device("cuda" if torch.cuda.is_available() else "cpu")
