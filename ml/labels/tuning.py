"""From a network's logits to what the site shows: calibrated probabilities, a label, and a score to order by."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from ml.labels.examples import Example, Facts
from ml.labels.lessons import Lesson
from ml.metrics import macro_f1
from ml.records import LABELS

LEAST_LABELS, LEAST_THREADS = 200, 100  # fewer would tune to noise
MOSTLY_ANSWERS = 0.8  # of a thread's replies
HELD_IN_CONVERSATION = 30  # times as firmly to the starting weights: there the network has weighed the facts already
OF_A_REPLY = ("log_good", "log_not_bad", "odds_good", *Facts._fields)
ORDER_FEATURES = (*OF_A_REPLY, *(f"{name}_among_answers" for name in OF_A_REPLY))


class Tuning(BaseModel):
    temperature: float = 1.0
    offsets: tuple[float, ...] = (0.0, 0.0, 0.0)
    label_weights: tuple[float, ...] = (1.0, 1.0, 1.0)  # the label has the highest probability times weight
    order_weights: dict[str, float] = {"odds_good": 1.0, "odds_good_among_answers": 1.0}

    def probabilities(self, logits: Tensor) -> Tensor:
        return (logits / self.temperature + torch.tensor(self.offsets)).softmax(-1)

    def labels(self, probabilities: Tensor) -> Tensor:
        return (probabilities * torch.tensor(self.label_weights)).argmax(-1)

    def scores(self, probabilities: Tensor, example: Example) -> Tensor:
        return _order_features(probabilities, example) @ self.order_vector()

    def order_vector(self) -> Tensor:
        return torch.tensor([self.order_weights.get(name, 0.0) for name in ORDER_FEATURES])


def tune(logits: Sequence[Tensor], lessons: Sequence[Lesson], start: Tuning, *, order_by_facts: bool) -> Tuning:
    """Fit on development threads. Whatever they are too few to show stays as in `start`."""
    tuning = Tuning(label_weights=start.label_weights, order_weights=start.order_weights)
    labels = [label for lesson in lessons for label in lesson.labels]
    gold = torch.tensor([LABELS.index(label) for label in labels if label])
    if len(gold) >= LEAST_LABELS:
        labelled = torch.cat(list(logits))[[label is not None for label in labels]]
        fitted = _minimise(
            lambda x: cross_entropy(labelled / x[0].exp() + x[1:], gold) + x.square().sum() / len(gold), torch.zeros(4)
        )
        tuning.temperature, tuning.offsets = float(fitted[0].exp()), tuple(fitted[1:].tolist())
        tuning.label_weights = _best_label_weights(tuning.probabilities(labelled).numpy(), gold.numpy())
    if order_by_facts:
        weights = _fit_order([tuning.probabilities(thread) for thread in logits], lessons, tuning.order_vector())
        tuning.order_weights = dict(zip(ORDER_FEATURES, weights.tolist(), strict=True))
    return tuning


def _best_label_weights(probabilities: np.ndarray, gold: np.ndarray) -> tuple[float, ...]:
    """Bad is never favoured over Good: calling an answer Bad is the mistake that hurts."""
    choices = [(1.0, potential, bad) for potential, bad in product((1.0, 1.25, 1.5, 1.75, 2.0, 2.5), (1.0, 0.85, 0.7))]
    return max(choices, key=lambda weights: macro_f1(gold, (probabilities * weights).argmax(1)))


def _order_features(probabilities: Tensor, example: Example) -> Tensor:
    good, _, bad = probabilities.clamp(1e-4, 1 - 1e-4).unbind(1)
    from_model = torch.stack([good.log(), (1 - bad).log(), good.logit()], dim=1)
    of_reply = torch.cat([from_model, torch.tensor(example.facts, dtype=torch.float32)], dim=1)
    # Where every reply answers, the probabilities tell them apart no more, and the facts have to.
    all_answers = (15 * ((1 - bad).mean() - MOSTLY_ANSWERS)).sigmoid()
    return torch.cat([of_reply * (1 - all_answers), of_reply * all_answers], dim=1)


def _fit_order(probabilities: Sequence[Tensor], lessons: Sequence[Lesson], start: Tensor) -> Tensor:
    """A ranking loss over two kinds of pair: Good above the rest, and accepted above the rest."""
    gaps, weights = [], []
    for chances, lesson in zip(probabilities, lessons, strict=True):
        features = _order_features(chances, lesson.example)
        better = [index for index, label in enumerate(lesson.labels) if label == "good"]
        worse = [index for index, label in enumerate(lesson.labels) if label in ("potential", "bad")]
        if lesson.accepted is not None:
            better, worse = [lesson.accepted], [index for index in range(len(features)) if index != lesson.accepted]
        if better and worse:
            gaps.append((features[better, None] - features[worse]).flatten(0, 1))
            weights.append(torch.full((len(gaps[-1]),), 1 / len(gaps[-1])))  # each thread counts once
    if len(gaps) < LEAST_THREADS:
        return start
    gap, weight = torch.cat(gaps), torch.cat(weights)
    firmness = torch.tensor([HELD_IN_CONVERSATION, 1]).repeat_interleave(len(OF_A_REPLY))
    return _minimise(lambda x: (weight * softplus(-gap @ x)).sum() + (firmness * (x - start).square()).sum(), start)


def _minimise(loss_of: Callable[[Tensor], Tensor], start: Tensor) -> Tensor:
    x = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([x], max_iter=100, line_search_fn="strong_wolfe")

    def evaluate() -> Tensor:
        optimizer.zero_grad()
        loss = loss_of(x)
        loss.backward()
        return loss

    optimizer.step(evaluate)
    return x.detach()
