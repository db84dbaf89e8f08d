"""The one training loop of all three label models."""

import hashlib
import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import softplus

from ml.checkpoint import TrainingState
from ml.labels import inference
from ml.labels.config import LabelConfig
from ml.labels.examples import Example, Pair
from ml.labels.lessons import Lesson
from ml.labels.network import Network
from ml.labels.weights import BACKBONE_PREFIX
from ml.progress import Listener, Progress

WARM_UP = 0.06
LONGEST_THREAD = 64  # replies; a longer one is taught in parts, to bound memory
CHECKPOINT_SECONDS = 60


class Loop:
    def __init__(self, network: Network, config: LabelConfig, lessons: Sequence[Lesson], listen: Listener) -> None:
        self.network, self.config, self.listen = network, config, listen
        self.lessons = [part for lesson in lessons for part in _parts(lesson) if _weight([part])]
        self.batch_replies = config.batch_replies
        self.optimizer = _optimizer(network, config)
        self.known: dict[Pair, Tensor] = {}  # each reply's latest vector, for its author's later replies

    def run(self, development: Sequence[Lesson], checkpoint: Path | None) -> None:
        """Train, and leave the network as it was after the epoch with the lowest development loss."""
        identity = hashlib.sha256(self.config.model_dump_json().encode())
        for lesson in self.lessons:
            identity.update(repr((lesson.example.pairs, lesson.targets)).encode())
        state = TrainingState(self.network, self.optimizer, identity.hexdigest())
        if checkpoint and state.resume(checkpoint):
            self.listen(Progress(message=f"Resuming epoch {state.position.epoch + 1} from the checkpoint."))
        at = state.position
        while at.epoch < self.config.epochs and at.epoch - at.best_epoch <= self.config.patience:
            self._epoch(state, checkpoint)
            logits = torch.cat(inference.logits(self.network, [lesson.example for lesson in development]))
            loss = float(_loss(logits, development)) / _weight(development)
            self.listen(Progress(message=f"Epoch {at.epoch + 1}: development loss {loss:.4f}."))
            if loss < at.best_loss:
                at.best_loss, at.best_epoch, state.best = loss, at.epoch, state.trained_weights()
            at.epoch, at.threads_done = at.epoch + 1, 0
        if checkpoint:
            state.save(checkpoint)
        self.network.load_state_dict(state.best, strict=False)

    def _epoch(self, state: TrainingState, checkpoint: Path | None) -> None:
        at, saved_at = state.position, time.monotonic()
        order = random.Random(f"{self.config.seed}/{at.epoch}").sample(self.lessons, len(self.lessons))
        self.network.train()
        while at.threads_done < len(order):
            batch = self._next_batch(order, at.threads_done)
            done = (at.epoch + (at.threads_done + len(batch) / 2) / len(order)) / self.config.epochs
            try:
                loss = self._step(batch, done)
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                self.batch_replies = max(1, self.batch_replies // 2)
                self.listen(Progress(message=f"Out of memory: batches now hold {self.batch_replies} replies."))
                continue
            at.threads_done += len(batch)
            if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                state.save(checkpoint)
                saved_at = time.monotonic()
            self.listen(Progress(done, loss))

    def _next_batch(self, order: list[Lesson], start: int) -> list[Lesson]:
        end, replies = start, 0
        while end < len(order) and replies < self.batch_replies:
            replies += len(order[end].targets)
            end += 1
        return order[start:end]

    def _step(self, batch: list[Lesson], done: float) -> float:
        if self.config.optimizer == "adamw":  # AdaGrad slows down by itself
            for group in self.optimizer.param_groups:
                group["lr"] = group["peak"] * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        self.optimizer.zero_grad()
        examples = [lesson.example for lesson in batch]
        pairs = [pair for example in examples for pair in example.pairs]
        vectors = self._encode(pairs, [target.weight > 0 for lesson in batch for target in lesson.targets])
        logits = self.network(vectors + self._perturbation(vectors, batch), examples, self.known)
        loss = _loss(logits, batch)
        (loss + self.config.ranking_weight * _ranking_loss(logits, batch)).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.batch_replies)
        self.optimizer.step()
        if self.network.reads_history_vectors:
            self.known.update(zip(pairs, vectors.detach().cpu(), strict=True))
        return loss.item() / max(_weight(batch), 1e-6)

    def _encode(self, pairs: list[Pair], is_taught: list[bool]) -> Tensor:
        """Most replies in a reviewed thread have no label. They are context, and are spared the backward pass."""
        vectors = torch.zeros(len(pairs), self.network.width, device=self.network.device)
        for with_gradient in (True, False):
            if places := [place for place, taught in enumerate(is_taught) if taught == with_gradient]:
                with torch.set_grad_enabled(with_gradient):
                    encoded = self.network.encode([pairs[place] for place in places])
                vectors[places] = encoded
        return vectors

    def _perturbation(self, vectors: Tensor, batch: list[Lesson]) -> Tensor:
        """tBERT's step 2. Pooling is linear, so averaging clean and perturbed output is half a step after it."""
        step, width = torch.zeros_like(vectors), self.network.perturbed_width
        if width and self.config.adversarial_bound:
            probe = vectors.detach().requires_grad_()
            loss = _loss(self.network(probe, [lesson.example for lesson in batch], self.known), batch)
            step[:, :width] = torch.autograd.grad(loss, probe)[0][:, :width].sign() * self.config.adversarial_bound / 2
        return step


def _loss(logits: Tensor, lessons: Sequence[Lesson]) -> Tensor:
    """Cross-entropy summed over replies, so that each counts the same whatever the size of its batch."""
    wanted = [[target.weight * chance for chance in target.chances] for each in lessons for target in each.targets]
    return -(logits.new_tensor(wanted) * logits.log_softmax(-1)).sum()


def _ranking_loss(logits: Tensor, lessons: Sequence[Lesson]) -> Tensor:
    """Within a thread, the likelier of two replies to be Good should have the higher odds."""
    odds = logits[:, 0] - logits[:, 1:].logsumexp(1)
    total = logits.new_zeros(())
    for lesson, thread_odds in zip(lessons, odds.split([len(each.targets) for each in lessons]), strict=True):
        good, weight = logits.new_tensor([(target.chances[0], target.weight) for target in lesson.targets]).T
        lead = (good[:, None] - good).relu() * weight[:, None] * weight  # [better, worse]
        total = total + (lead * softplus(thread_odds - thread_odds[:, None])).sum() / weight.count_nonzero()
    return total


def _weight(lessons: Sequence[Lesson]) -> float:
    return sum(target.weight for lesson in lessons for target in lesson.targets)


def _parts(lesson: Lesson) -> list[Lesson]:
    example = lesson.example
    cuts = [slice(start, start + LONGEST_THREAD) for start in range(0, len(lesson.targets), LONGEST_THREAD)]
    return [
        Lesson(
            Example(example.pairs[cut], example.facts[cut], example.histories[cut]), lesson.targets[cut], [], None, []
        )
        for cut in cuts
    ]


def _optimizer(network: Network, config: LabelConfig) -> torch.optim.Optimizer:
    if config.optimizer == "adagrad":
        return torch.optim.Adagrad(network.parameters(), config.learning_rate, weight_decay=config.weight_decay)
    backbone, head = [], []
    for name, weights in network.named_parameters():
        if not name.startswith(BACKBONE_PREFIX):
            head.append(weights)
        elif not config.backbone_learning_rate:
            weights.requires_grad_(False)
        elif weights.requires_grad:
            backbone.append(weights)
    groups = [
        {"params": head, "peak": config.learning_rate},
        {"params": backbone, "peak": config.backbone_learning_rate},
    ]
    return torch.optim.AdamW(groups, weight_decay=config.weight_decay, fused=True)
