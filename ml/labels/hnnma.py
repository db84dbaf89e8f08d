"""HNNMA (Zhang, Chen and Liu): a DPCNN per text, a BiLSTM over the thread, and attention to the author's history."""

from collections.abc import Mapping, Sequence
from itertools import chain, islice

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool1d, pad, relu
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from ml.devices import mixed_precision
from ml.labels.attention import QuestionCondenser, UserAttention
from ml.labels.config import LabelConfig
from ml.labels.examples import Example, Pair
from ml.labels.network import Network
from ml.records import LABELS
from ml.tensors import padded
from ml.word_table import WordTable

TITLE_WORDS = 20
ATTENDED_TOGETHER = 16  # replies; bounds the four-dimensional tensor in a long thread


class Dpcnn(nn.Module):
    """Padding is zeroed after every step, so a text's vector does not depend on its neighbours' length."""

    def __init__(self, width: int, filters: int) -> None:
        super().__init__()
        self.region = nn.Conv1d(width, filters, 3, padding=1)
        self.first = nn.ModuleList(nn.Conv1d(filters, filters, 3, padding=1) for _ in range(3))
        self.second = nn.ModuleList(nn.Conv1d(filters, filters, 3, padding=1) for _ in range(3))

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        mask = mask[:, None]
        x = self.region(words.mT) * mask  # [texts, filters, positions]
        for level, (first, second) in enumerate(zip(self.first, self.second, strict=True)):
            if level:
                x = max_pool1d(pad(x, (0, 2)), 3, stride=2)
                mask = mask[..., ::2]
                x = x * mask
            x = x + second(relu(first(relu(x))) * mask) * mask
        return x.masked_fill(~mask, torch.finfo(x.dtype).min).amax(-1) * mask.any(-1)


class ThreadLayer(nn.Module):
    """Step 3: a BiLSTM over each thread's replies in posted order."""

    def __init__(self, width: int, units: int) -> None:
        super().__init__()
        self.width = units // 2 * 2
        self.lstm = nn.LSTM(width, units // 2, bidirectional=True)

    def forward(self, replies: Tensor, examples: Sequence[Example]) -> Tensor:
        threads = replies.split([len(example.pairs) for example in examples])
        states, _ = self.lstm(pack_sequence(list(threads), enforce_sorted=False))
        return torch.cat(unpack_sequence(states))


def output_layer(config: LabelConfig, width: int) -> nn.Module:
    """Step 5. One map of the joined branches is the sum of one map for each."""
    units = config.hidden_units
    return nn.Sequential(nn.Dropout(config.dropout), nn.Linear(width, units), nn.Tanh(), nn.Linear(units, len(LABELS)))


class Hnnma(Network):
    def __init__(self, config: LabelConfig, words: WordTable) -> None:
        super().__init__(config, words)
        self.width = config.hidden_units
        self.question_cnn = Dpcnn(words.width, config.filters)
        self.reply_cnn = Dpcnn(words.width, config.filters)
        self.pair = nn.Sequential(nn.Dropout(config.dropout), nn.Linear(2 * config.filters, self.width), nn.ReLU())
        joined = self.width
        if config.thread_layer:
            self.thread = ThreadLayer(self.width, config.thread_units)
            joined = self.thread.width
        if config.user_history:
            self.condenser = QuestionCondenser(words.width)
            self.user = UserAttention(2 * words.width, words.width, config.attention_units)
            joined += self.user.width
        self.output = output_layer(config, joined)

    def encode(self, pairs: Sequence[Pair]) -> Tensor:
        rows = {text: row for row, text in enumerate(dict.fromkeys(pair.question for pair in pairs))}
        with mixed_precision(self.device):
            questions = self.question_cnn(*self._embed(list(rows), self.config.question_tokens))
            replies = self.reply_cnn(*self._embed([pair.reply for pair in pairs], self.config.reply_tokens))
        return self.pair(torch.cat([questions[[rows[pair.question] for pair in pairs]], replies], dim=1).float())

    def forward(self, vectors: Tensor, examples: Sequence[Example], known: Mapping[Pair, Tensor]) -> Tensor:
        branches = [self.thread(vectors, examples) if self.config.thread_layer else vectors]
        if self.config.user_history:
            branches.append(torch.cat([part for example in examples for part in self._authors(example)]))
        return self.output(torch.cat(branches, dim=1))

    def _authors(self, example: Example) -> list[Tensor]:
        title, title_mask = self._embed([example.pairs[0].title], TITLE_WORDS)
        question = self.condenser(title, *self._embed([example.pairs[0].body], self.config.question_tokens))
        parts = []
        for start in range(0, len(example.histories), ATTENDED_TOGETHER):
            histories = example.histories[start : start + ATTENDED_TOGETHER]
            ids, mask = padded([self._history_words(history) for history in histories], self.device)
            parts.append(self.user(question, title_mask, self.words.vectors[ids], mask))
        return parts

    def _history_words(self, history: tuple[Pair, ...]) -> list[int]:
        newest_first = chain.from_iterable(self.words.ids(pair.reply) for pair in history)
        return list(islice(newest_first, self.config.history_words))

    def _embed(self, texts: list[str], limit: int) -> tuple[Tensor, Tensor]:
        ids, mask = padded([self.words.ids(text)[:limit] for text in texts], self.device)
        return self.words.vectors[ids], mask
