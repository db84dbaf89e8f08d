"""Figures by which models are compared. Labels are indices into LABELS."""

from collections.abc import Sequence

import numpy as np

from ml.records import LABELS


def confusion(gold: np.ndarray, guessed: np.ndarray) -> np.ndarray:
    size = len(LABELS)
    return np.bincount(gold * size + guessed, minlength=size * size).reshape(size, size)


def macro_f1(gold: np.ndarray, guessed: np.ndarray) -> float:
    counts = confusion(gold, guessed)
    return float(np.mean(2 * counts.diagonal() / np.maximum(1, counts.sum(0) + counts.sum(1))))


def average_precision(relevant: Sequence[bool], scores: Sequence[float]) -> float:
    in_order = np.asarray(relevant)[np.argsort(-np.asarray(scores), kind="stable")]
    ranks = np.flatnonzero(in_order) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks)) if len(ranks) else 0.0


def share_of_wins(gains: Sequence[float] | np.ndarray, samples: int = 1000) -> float:
    """The share of paired bootstrap samples in which the gains add up to more than nothing."""
    values, generator = np.asarray(gains), np.random.default_rng(0)
    return float(np.mean([generator.choice(values, len(values)).sum() > 0 for _ in range(samples)]))
