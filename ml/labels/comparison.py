"""Two label models on the same held-out threads."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from ml.comparison import Comparison, compare
from ml.labels.lessons import Lesson
from ml.labels.prediction import Prediction
from ml.metrics import average_precision, confusion, macro_f1, share_of_wins
from ml.records import LABELS

ORDER_TOLERANCE = 0.005  # of mean average precision
SURELY = 0.99
CHANGES_SHOWN = 20
Predictions = Sequence[Sequence[Prediction]]


def class_prior(lessons: Sequence[Lesson]) -> Prediction:
    counts = [1 + sum(lesson.labels.count(label) for lesson in lessons) for label in LABELS]
    good, potential, bad = (count / sum(counts) for count in counts)
    return Prediction(LABELS[counts.index(max(counts))], good, potential, bad, 0.0)


def compare_labels(lessons: Sequence[Lesson], rival: Predictions, new: Predictions, prior: Prediction) -> Comparison:
    """Where a model abstains, the class prior answers for it."""
    rows = [
        (reply_id, label, before if before.label else prior, after if after.label else prior)
        for lesson, of_rival, of_new in zip(lessons, rival, new, strict=True)
        for reply_id, label, before, after in zip(lesson.reply_ids, lesson.labels, of_rival, of_new, strict=True)
        if label
    ]
    if not rows:
        return compare([], {})
    labels, said = [row[1] for row in rows], ([row[2] for row in rows], [row[3] for row in rows])
    gold = np.array([LABELS.index(label) for label in labels])
    losses = [[-math.log(max(1e-6, getattr(*both))) for both in zip(side, labels, strict=True)] for side in said]
    guesses = [np.array([LABELS.index(each.label) for each in side]) for side in said]
    orders = _order_quality(lessons, rival), _order_quality(lessons, new)
    result = compare(
        [before - after for before, after in zip(*losses, strict=True)],
        {
            "log_loss": (fmean(losses[0]), fmean(losses[1])),
            "macro_f1": (macro_f1(gold, guesses[0]), macro_f1(gold, guesses[1])),
            "map": orders,
        },
        orders_worse=orders[1] < orders[0] - ORDER_TOLERANCE,
    )
    # Against labels that are noise, a model that only guesses has a lower loss than a good one.
    if result.verdict == "better" and not _tells_labels_apart(said[1], gold):
        result.verdict = "learned_nothing"
    result.details = {
        "confusion": [confusion(gold, side).tolist() for side in guesses],
        "changes": [
            {"reply": reply_id, "gold": label, "before": before.label, "after": after.label}
            for reply_id, label, before, after in rows
            if before.label != after.label
        ][:CHANGES_SHOWN],
    }
    return result


def _tells_labels_apart(said: Sequence[Prediction], gold: np.ndarray) -> bool:
    """Whether its probabilities fit their own replies better than they would fit replies drawn at random."""
    logs = np.log(np.array([(each.good, each.potential, each.bad) for each in said]).clip(1e-6))
    logs -= logs.mean(0)
    shares = np.bincount(gold, minlength=len(LABELS)) / len(gold)
    return share_of_wins(logs[np.arange(len(gold)), gold] - logs @ shares) >= SURELY


def _order_quality(lessons: Sequence[Lesson], predictions: Predictions) -> float:
    """How high Good replies stand among the labelled ones, or else how high the accepted one does."""
    precisions = []
    for lesson, said in zip(lessons, predictions, strict=True):
        judged = {place: label == "good" for place, label in enumerate(lesson.labels) if label}
        if len(set(judged.values())) < 2:
            judged = {place: place == lesson.accepted for place in range(len(said))}
        if len(set(judged.values())) == 2:
            precisions.append(average_precision(list(judged.values()), [said[place].score for place in judged]))
    return fmean(precisions) if precisions else 0.0
