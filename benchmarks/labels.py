"""Scores a label model on forum files: against their labels, or else against their accepted replies."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from ml.devices import choose_device
from ml.formats import read_threads
from ml.labels.labeller import Labeller, Machine
from ml.labels.prediction import Prediction
from ml.manifest import STARTER
from ml.metrics import average_precision, confusion, macro_f1
from ml.records import LABELS, Thread

Said = Sequence[Sequence[Prediction]]


def against_labels(threads: Sequence[Thread], said: Said) -> dict[str, float]:
    """SemEval's figures. Accuracy, F1 and calibration are of Good against the rest."""
    pairs = [
        (reply, each)
        for thread, row in zip(threads, said, strict=True)
        for reply, each in zip(thread.replies, row, strict=True)
    ]
    gold = np.array([LABELS.index(reply.label or "bad") for reply, _ in pairs])
    guessed = np.array([LABELS.index(each.label or "bad") for _, each in pairs])
    chance, is_good, counts = np.array([each.good or 0 for _, each in pairs]), gold == 0, confusion(gold, guessed)
    best_first = [
        sorted(zip(row, thread.replies, strict=True), key=lambda both: -both[0].score)[:10]
        for thread, row in zip(threads, said, strict=True)
    ]
    tenths = np.minimum(9, (10 * chance).astype(int))
    return {
        "macro_f1": macro_f1(gold, guessed),
        "potential_f1": 2 * counts[1, 1] / (counts[1].sum() + counts[:, 1].sum()),
        "map": fmean(
            average_precision([r.label == "good" for _, r in top], [p.score for p, _ in top]) for top in best_first
        ),
        "accuracy": np.mean((chance >= 0.5) == is_good),
        "f1": 2 * np.sum((chance >= 0.5) & is_good) / (np.sum(chance >= 0.5) + is_good.sum()),
        "calibration_error": np.abs(np.bincount(tenths, chance - is_good)).sum() / len(gold),
    }


def against_accepted(threads: Sequence[Thread], said: Said) -> dict[str, float]:
    """Of threads with three or more replies."""
    cases = [
        (row, place)
        for thread, row in zip(threads, said, strict=True)
        for place, reply in enumerate(thread.replies)
        if reply.accepted and len(row) >= 3
    ]
    return {
        "first": fmean(np.argmax([each.score for each in row]) == place for row, place in cases),
        "first_in_posted_order": fmean(place == 0 for _, place in cases),
        "called_bad": fmean(row[place].label == "bad" for row, place in cases),
        "unlabelled": fmean(row[place].label is None for row, place in cases),
    }


def figures(model: Labeller, path: Path) -> dict[str, float]:
    threads = [thread for thread in read_threads(path) if thread.replies]
    judge = against_labels if threads[0].replies[0].label else against_accepted
    return {name: round(100 * float(value), 1) for name, value in judge(threads, model.label(threads)).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forums", type=Path, nargs="+")
    parser.add_argument("--model", type=Path, default=STARTER)
    options = parser.parse_args()
    model = Labeller.load(options.model, Machine(choose_device()))
    for path in options.forums:
        print(path.name, json.dumps(figures(model, path)), flush=True)


if __name__ == "__main__":
    main()
