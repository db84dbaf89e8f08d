"""MDSIUR (2023): a member's dynamic and static interests against a question, with our plain facts beside them."""

from collections.abc import MutableMapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from ml.experts.candidates import FACT_COUNT, Candidates
from ml.experts.config import ExpertConfig
from ml.experts.index import RECENT_QUESTIONS, Interests, Subject
from ml.tensors import masked_mean, masked_softmax, padded
from ml.word_table import WordTable

TITLE_WORDS = 20
HEADS = 2


class AdditiveAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(width, width // 2), nn.Tanh(), nn.Linear(width // 2, 1, bias=False))

    def forward(self, items: Tensor, mask: Tensor) -> Tensor:
        return (masked_softmax(self.score(items), mask[..., None], dim=1) * items).sum(1)


class QuestionEncoder(nn.Module):
    """Step 1: a convolution and attention over the title, joined with the tags."""

    def __init__(self, words: WordTable, filters: int) -> None:
        super().__init__()
        self.words = words
        self.width = filters + words.width
        self.convolution = nn.Conv1d(words.width, filters, 3, padding=1)
        self.attention = AdditiveAttention(filters)
        self._ids = lru_cache(maxsize=50_000)(words.known_ids)

    def forward(self, subjects: Sequence[Subject]) -> Tensor:
        title, mask = self._embed([subject.title for subject in subjects])
        title = self.attention(self.convolution(title.mT).mT.relu(), mask)
        return torch.cat([title, self.tags([subject.tags for subject in subjects])], dim=1)

    def tags(self, tags: Sequence[tuple[str, ...]]) -> Tensor:
        return masked_mean(*self._embed([" ".join(each) for each in tags]))

    def _embed(self, texts: list[str]) -> tuple[Tensor, Tensor]:
        ids, mask = padded([self._ids(text)[:TITLE_WORDS] for text in texts], self.words.vectors.device)
        return self.words.vectors[ids], mask


class DynamicInterest(nn.Module):
    """Step 2: self-attention over the last questions answered. Without it they are a bag, in no order."""

    def __init__(self, width: int, self_attention: bool) -> None:
        super().__init__()
        self.positions = nn.Parameter(0.3 * torch.randn(RECENT_QUESTIONS, width))
        self.self_attention = nn.MultiheadAttention(width, HEADS, batch_first=True) if self_attention else None
        self.pool = AdditiveAttention(width)

    def forward(self, recent: Tensor, mask: Tensor) -> Tensor:
        if self.self_attention:
            placed = recent + self.positions
            ignored = ~mask & mask.any(1, keepdim=True)  # a row with nothing to attend to would give NaN
            recent = recent + self.self_attention(placed, placed, recent, ignored, need_weights=False)[0]
        return self.pool(recent, mask)


class InterestMatch(nn.Module):
    """Steps 1 to 3, up to the element-wise product of member and question."""

    def __init__(self, config: ExpertConfig, words: WordTable) -> None:
        super().__init__()
        self.encoder = QuestionEncoder(words, config.filters)
        self.width = self.encoder.width
        self.dynamic = DynamicInterest(self.width, config.self_attention)
        self.join = nn.Linear(self.width + words.width, self.width)
        self.dropout = nn.Dropout(config.interest_dropout)
        self.kept: MutableMapping[Interests, Tensor] | None = None  # members' vectors, once training is over

    def forward(self, batch: Sequence[Candidates]) -> Tensor:
        rows: dict[Interests, int] = {}
        member_rows = [rows.setdefault(each, len(rows)) for question in batch for each in question.interests]
        asked_rows = np.repeat(range(len(batch)), [len(question.members) for question in batch]).tolist()
        members = self._members(list(rows)) if self.kept is None else self._kept_members(list(rows), self.kept)
        return self.dropout(members[member_rows] * self.encoder([question.subject for question in batch])[asked_rows])

    def _kept_members(self, members: list[Interests], kept: MutableMapping[Interests, Tensor]) -> Tensor:
        if new := [member for member in members if member not in kept]:
            kept.update(zip(new, map(Tensor.clone, self._members(new)), strict=True))
        return torch.stack([kept[member] for member in members])

    def _members(self, members: list[Interests]) -> Tensor:
        subjects: dict[Subject, int] = {}
        recent_rows = [[subjects.setdefault(each, len(subjects)) for each in member.recent] for member in members]
        questions = self.encoder(list(subjects) or [Subject("", ())])  # [distinct questions, width]
        recent, mask = padded(recent_rows, questions.device, RECENT_QUESTIONS)
        static = self.encoder.tags([member.tags for member in members])
        return self.join(torch.cat([self.dynamic(questions[recent], mask), static], dim=1))


class Mdsiur(nn.Module):
    fact_mean: Tensor
    fact_spread: Tensor

    def __init__(self, config: ExpertConfig, words: WordTable) -> None:
        super().__init__()
        self.config, self.words = config, words
        self.match = InterestMatch(config, words) if config.interests else None
        self.register_buffer("fact_mean", torch.zeros(FACT_COUNT))
        self.register_buffer("fact_spread", torch.ones(FACT_COUNT))
        widths = [(self.match.width if self.match else 0) + (FACT_COUNT if config.facts else 0), *config.layers]
        hidden = [(nn.Linear(*sizes), nn.ReLU(), nn.Dropout(config.dropout)) for sizes in pairwise(widths)]
        self.predictor = nn.Sequential(*(part for layer in hidden for part in layer), nn.Linear(widths[-1], 1))

    def standardise_on(self, batch: Sequence[Candidates]) -> None:
        facts = self._facts(batch)
        self.fact_mean, self.fact_spread = facts.mean(0), facts.std(0, correction=0).clamp(min=0.05)

    def forward(self, batch: Sequence[Candidates]) -> Tensor:
        """Step 4. A logit for each candidate of each question, in one row."""
        inputs = [self.match(batch)] if self.match else []
        if self.config.facts:
            inputs.append(((self._facts(batch) - self.fact_mean) / self.fact_spread).clamp(-6, 6))
        return self.predictor(torch.cat(inputs, dim=1))[:, 0]

    def _facts(self, batch: Sequence[Candidates]) -> Tensor:
        return torch.from_numpy(np.concatenate([question.facts for question in batch])).to(self.fact_mean.device)
