"""HNNMA's step 4. Attention is multi-dimensional: a score is a vector, with one softmax per feature."""

import torch
from torch import Tensor, nn

from ml.tensors import masked_softmax

SCORE_BOUND = 5.0


def _bounded(scores: Tensor) -> Tensor:
    return SCORE_BOUND * torch.tanh(scores / SCORE_BOUND)


class GatedBodySummary(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, width, bias=False)
        self.bias = nn.Parameter(torch.zeros(width))
        self.gate = nn.Linear(2 * width, width)

    def forward(self, projected_part: Tensor, title: Tensor, body: Tensor, body_mask: Tensor) -> Tensor:
        weights = masked_softmax(_bounded(projected_part + self.bias), body_mask[:, None, :, None], dim=2)
        summary = (weights * body[:, None]).sum(2)  # [questions, title, width]
        gate = self.gate(torch.cat([title, summary], dim=-1)).sigmoid()
        return gate * title + (1 - gate) * summary


class QuestionCondenser(nn.Module):
    """Joins each title word with what the body says along it, and with what the body says apart from it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.parallel = GatedBodySummary(width)
        self.orthogonal = GatedBodySummary(width)

    def forward(self, title: Tensor, body: Tensor, body_mask: Tensor) -> Tensor:
        # The part of body word j parallel to title word i is share[i, j] * title[i], so linear maps can come first.
        share = ((title @ body.mT) / title.square().sum(-1, keepdim=True).clamp(min=1e-6))[..., None]
        parallel = share * self.parallel.project(title)[:, :, None]  # [questions, title, body, width]
        orthogonal = self.orthogonal.project(body)[:, None] - share * self.orthogonal.project(title)[:, :, None]
        parts = self.parallel(parallel, title, body, body_mask), self.orthogonal(orthogonal, title, body, body_mask)
        return torch.cat(parts, dim=-1)  # [questions, title, 2 * width]


class AttentivePooling(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, width))

    def forward(self, items: Tensor, mask: Tensor) -> Tensor:
        return (masked_softmax(self.score(items), mask[..., None], dim=1) * items).sum(1)


class UserAttention(nn.Module):
    """A question and an author's history attend to each other. No history gives zeros."""

    def __init__(self, question_width: int, history_width: int, units: int) -> None:
        super().__init__()
        self.width = 2 * units
        self.project_question = nn.Linear(question_width, units)
        self.project_history = nn.Linear(history_width, units)
        self.score_question = nn.Linear(units, units)
        self.score_history = nn.Linear(units, units, bias=False)
        self.pool_question = AttentivePooling(units)
        self.pool_history = AttentivePooling(units)

    def forward(self, question: Tensor, question_mask: Tensor, history: Tensor, history_mask: Tensor) -> Tensor:
        q, r = self.project_question(question), self.project_history(history)
        scores = _bounded(self.score_question(q)[:, :, None] + self.score_history(r)[:, None])  # [replies, i, k, units]
        for_question = (masked_softmax(scores, history_mask[:, None, :, None], dim=2) * r[:, None]).sum(2)
        for_history = (masked_softmax(scores, question_mask[:, :, None, None], dim=1) * q[:, :, None]).sum(1)
        sides = self.pool_question(for_question, question_mask), self.pool_history(for_history, history_mask)
        return torch.cat(sides, dim=-1)
