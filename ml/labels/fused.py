"""The default: tBERT's pair features and plain facts, under HNNMA's thread layer and user attention."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from ml.labels.attention import UserAttention
from ml.labels.backbone import Backbone
from ml.labels.config import LabelConfig
from ml.labels.examples import Example, Facts, Pair
from ml.labels.hnnma import ThreadLayer, output_layer
from ml.labels.tbert import PairFeatures, hidden_layer
from ml.tensors import padded
from ml.word_table import WordTable


class Fused(PairFeatures):
    def __init__(self, config: LabelConfig, words: WordTable, backbone: Backbone) -> None:
        super().__init__(config, words, backbone)
        self.reads_history_vectors = config.user_history
        self.hidden = hidden_layer(config, self.width)
        joined = reply_width = config.hidden_units + (len(Facts._fields) if config.facts else 0)
        if config.thread_layer:
            self.thread = ThreadLayer(reply_width, config.thread_units)
            joined += self.thread.width
        if config.user_history:
            self.user = UserAttention(reply_width, self.width, config.attention_units)
            joined += self.user.width
        self.output = output_layer(config, joined)

    def forward(self, vectors: Tensor, examples: Sequence[Example], known: Mapping[Pair, Tensor]) -> Tensor:
        replies = self.hidden(vectors)
        if self.config.facts:
            facts = replies.new_tensor([facts for example in examples for facts in example.facts])
            replies = torch.cat([replies, facts], dim=1)
        branches = [replies]
        if self.config.thread_layer:
            branches.append(self.thread(replies, examples))
        if self.config.user_history:
            whole = torch.ones(len(replies), 1, dtype=torch.bool, device=self.device)
            branches.append(self.user(replies[:, None], whole, *self._histories(examples, known)))
        return self.output(torch.cat(branches, dim=1))

    def _histories(self, examples: Sequence[Example], known: Mapping[Pair, Tensor]) -> tuple[Tensor, Tensor]:
        """Early in training, some earlier replies have not been encoded yet. They are left out."""
        table, rows = [torch.zeros(self.width)], []
        for example in examples:
            for history in example.histories:
                found = [known[pair] for pair in history if pair in known]
                rows.append(range(len(table), len(table) + len(found)))
                table += found
        ids, mask = padded(rows, self.device, self.config.history_replies)
        return torch.stack(table).to(self.device)[ids], mask  # [replies, history, width]
