"""Trains MDSIUR on cases, stopping early on the latest of them."""

import math
import random
from collections.abc import Sequence
from statistics import fmean
from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from ml.devices import CPU
from ml.errors import TooLittleData
from ml.experts.cases import Case, reciprocal_rank
from ml.experts.config import ExpertConfig
from ml.experts.mdsiur import Mdsiur
from ml.experts.ranker import KIND, TrainedRanker
from ml.manifest import Manifest
from ml.progress import Listener, Progress, ignore
from ml.word_table import WordTable, train_word_vectors

LEAST_CASES = 30
DEVELOPMENT_SHARE = 0.15
RUN, RUNS_PER_BATCH = 8, 2  # neighbours in time share most candidates, who are then encoded once
PASSED_WEIGHT = 3.0  # an invitation that went unanswered says more than mere silence


def train(
    config: ExpertConfig, cases: Sequence[Case], device: torch.device = CPU, listen: Listener = ignore
) -> TrainedRanker:
    if len(cases) < LEAST_CASES:
        raise TooLittleData(
            f"Training needs {LEAST_CASES} questions answered by someone who had answered before, "
            f"and there are {len(cases)} to learn from."
        )
    listen(Progress(message=f"Training MDSIUR on {len(cases):,} questions, on {device.type}."))
    torch.manual_seed(config.seed)
    split = int(len(cases) * (1 - DEVELOPMENT_SHARE))
    training, development = cases[:split], cases[split:]
    network = Mdsiur(config, _word_vectors(config, cases)).to(device)
    network.standardise_on([case.candidates for case in training])
    _fit(network, training, development, listen)
    ranker = TrainedRanker(network, Manifest(kind=KIND, config=config.model_dump(mode="json")))
    mrr = fmean(reciprocal_rank(case, ranker.scores(case.candidates)) for case in development)
    ranker.manifest.figures = {"development_mrr": round(100 * mrr, 2)}
    return ranker


def _word_vectors(config: ExpertConfig, cases: Sequence[Case]) -> WordTable:
    if not config.interests:
        return WordTable.empty()
    texts = [" ".join([*case.asked.tags, case.asked.title, case.asked.body]) for case in cases]
    return train_word_vectors(texts, config.word_dimensions, config.seed)


def _fit(network: Mdsiur, training: Sequence[Case], development: Sequence[Case], listen: Listener) -> None:
    config = network.config
    optimizer = torch.optim.AdamW(
        network.parameters(), config.learning_rate, weight_decay=config.weight_decay, fused=True
    )
    runs = _runs(training)
    # A running average of the weights, over about an epoch, is steadier than the last step's.
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / math.ceil(len(runs) / RUNS_PER_BATCH)))
    best_loss, best_epoch, best = math.inf, 0, network.state_dict()
    epochs = min(config.epochs, math.ceil(config.most_steps * RUNS_PER_BATCH / len(runs)))
    for epoch in range(epochs):
        random.Random(f"{config.seed}/{epoch}").shuffle(runs)
        network.train()
        for start in range(0, len(runs), RUNS_PER_BATCH):
            loss = _loss(network, [case for run in runs[start : start + RUNS_PER_BATCH] for case in run])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            average.update_parameters(network)
            listen(Progress((epoch + start / len(runs)) / epochs, loss.item()))
        with torch.no_grad():
            average.eval()
            held_out = fmean(_loss(cast(Mdsiur, average.module), run).item() for run in _runs(development))
        listen(Progress(message=f"Epoch {epoch + 1}: development loss {held_out:.4f}."))
        if held_out < best_loss:
            best_loss, best_epoch = held_out, epoch
            best = {name: weights.clone() for name, weights in average.module.state_dict().items()}
        elif epoch - best_epoch >= config.patience:
            break
    network.load_state_dict(best)


def _runs(cases: Sequence[Case]) -> list[Sequence[Case]]:
    return [cases[start : start + RUN] for start in range(0, len(cases), RUN)]


def _loss(network: Mdsiur, cases: Sequence[Case]) -> Tensor:
    logits = network([case.candidates for case in cases])
    answered = logits.new_tensor(np.concatenate([case.answered for case in cases]))
    weights = logits.new_tensor(np.concatenate([np.where(case.passed, PASSED_WEIGHT, 1) for case in cases]))
    if not network.config.listwise:
        return binary_cross_entropy_with_logits(logits, answered, weights)
    sizes = [len(case.answered) for case in cases]
    lists = zip((logits + weights.log()).split(sizes), answered.split(sizes), strict=True)
    return torch.stack([-(scores.log_softmax(0) * hits).sum() / hits.sum() for scores, hits in lists]).mean()
