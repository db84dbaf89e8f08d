"""The interface that all three label models have."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from ml.labels.config import LabelConfig
from ml.labels.examples import Example, Pair
from ml.word_table import WordTable


class Network(nn.Module):
    """Two stages, so that the costly first one can be stored.

    `encode` depends on nothing but a question's and a reply's text. `forward` adds the thread and the authors.
    """

    width: int  # of an encoded pair
    perturbed_width = 0  # how many of its leading features the adversarial step moves
    reads_history_vectors = False

    def __init__(self, config: LabelConfig, words: WordTable) -> None:
        super().__init__()
        self.config = config
        self.words = words

    @property
    def device(self) -> torch.device:
        return self.words.vectors.device

    def encode(self, pairs: Sequence[Pair]) -> Tensor:
        """[pairs, width]"""
        raise NotImplementedError

    def forward(self, vectors: Tensor, examples: Sequence[Example], known: Mapping[Pair, Tensor]) -> Tensor:
        """Logits, [replies, 3]. `vectors` are the examples' encoded pairs, and `known` their histories'."""
        raise NotImplementedError
