"""The improved tBERT (Hu, Chen and Zhang, 2023). Its adversarial step is part of the training loop."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from ml.labels.backbone import Backbone
from ml.labels.config import LabelConfig
from ml.labels.examples import Example, Pair
from ml.labels.network import Network
from ml.labels.pair_encoder import PairEncoder
from ml.records import LABELS
from ml.tensors import masked_mean, padded
from ml.word_table import WordTable


class SteepActivation(nn.Module):
    """The identity above zero. Below, it saturates at -1 like tanh but leaves the origin twice as steeply."""

    def forward(self, x: Tensor) -> Tensor:
        return torch.where(x >= 0, x, torch.tanh(2 * x))


def hidden_layer(config: LabelConfig, width: int) -> nn.Module:
    activation = SteepActivation() if config.steep_activation else nn.Tanh()
    return nn.Sequential(nn.Dropout(config.dropout), nn.Linear(width, config.hidden_units), activation)


class PairFeatures(Network):
    """Steps 1 to 5: [C; W1·W2; W1 - W2], from the transformer and the two texts' topics."""

    def __init__(self, config: LabelConfig, words: WordTable, backbone: Backbone) -> None:
        super().__init__(config, words)
        self.encoder = PairEncoder(config, backbone)
        topic_width = 1 + words.width if config.topic_interaction else 2 * words.width
        self.perturbed_width = self.encoder.width
        self.width = self.encoder.width + (topic_width if config.topics else 0)

    def encode(self, pairs: Sequence[Pair]) -> Tensor:
        features = [self.encoder(pairs)]
        if self.config.topics:
            question = self._topics([pair.question for pair in pairs])
            reply = self._topics([pair.reply for pair in pairs])
            if self.config.topic_interaction:
                features += [(question * reply).sum(1, keepdim=True), question - reply]
            else:
                features += [question, reply]
        return torch.cat(features, dim=1)

    def _topics(self, texts: list[str]) -> Tensor:
        known = {text: self.words.known_ids(text) for text in set(texts)}
        ids, mask = padded([known[text] for text in texts], self.device)
        return masked_mean(self.words.vectors[ids], mask)  # [texts, topics]


class TBert(PairFeatures):
    def __init__(self, config: LabelConfig, words: WordTable, backbone: Backbone) -> None:
        super().__init__(config, words, backbone)
        self.hidden = hidden_layer(config, self.width)
        self.output = nn.Linear(config.hidden_units, len(LABELS))

    def forward(self, vectors: Tensor, examples: Sequence[Example], known: Mapping[Pair, Tensor]) -> Tensor:
        return self.output(self.hidden(vectors))
