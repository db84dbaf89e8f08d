"""Trains and scores every model for a few steps on a device, and compares the results with the CPU's.

Run it as `python -m ml.check_device cuda`. It downloads nothing.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from ml import toy
from ml.devices import CPU, choose_device, device_name
from ml.errors import Refusal
from ml.experts import training as experts
from ml.experts.cases import Forum, reciprocal_rank, to_cases
from ml.experts.config import ExpertConfig
from ml.experts.events import to_events
from ml.experts.ranker import TrainedRanker
from ml.labels import training as labels
from ml.labels.config import LabelConfig
from ml.labels.labeller import Labeller, Machine
from ml.labels.lessons import to_lessons

LARGEST_GAP = 0.05  # bfloat16 keeps about three digits
LEAST_LEARNED = 0.8
Result = tuple[str, float, float]  # a model, how well it learned, and how far the two devices are apart


def label_models(device: torch.device, scratch: Path) -> Iterator[Result]:
    threads, backbone = toy.forum(100), toy.make_backbone(scratch / "backbone")
    gold = [reply.label for thread in threads[80:] for reply in thread.replies]
    for kind in ("fused", "tbert", "hnnma"):
        config = LabelConfig.of(kind, **toy.SMALL, backbone=backbone)
        lessons = to_lessons(threads[:80], config.history_replies)
        labels.train(config, lessons[:70], lessons[70:], Machine(device)).save(scratch / kind)
        there, here = (
            [each for thread in Labeller.load(scratch / kind, Machine(where)).label(threads[80:]) for each in thread]
            for where in (device, CPU)
        )
        gap = np.abs(np.array([each[1:4] for each in there]) - np.array([each[1:4] for each in here])).max()
        yield kind, float(np.mean([each.label == label for each, label in zip(there, gold, strict=True)])), float(gap)


def invitee_model(device: torch.device, scratch: Path) -> Result:
    threads = toy.forum(150)
    for thread in threads:
        thread.replies[0].author = f"{thread.tags[0]}_expert"
    cases = to_cases(Forum(to_events(threads)), len(threads))
    experts.train(ExpertConfig(epochs=10, learning_rate=0.01), cases[:-20], device).save(scratch / "mdsiur")
    there, here = (TrainedRanker.load(scratch / "mdsiur", where) for where in (device, CPU))
    learned = np.mean([reciprocal_rank(case, there.scores(case.candidates)) for case in cases[-20:]])
    gap = max(np.abs(there.scores(case.candidates) - here.scores(case.candidates)).max() for case in cases[-20:])
    return "mdsiur", float(learned), float(gap)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["auto", "cpu", "cuda"])
    try:
        device = choose_device(parser.parse_args().device)
    except Refusal as refusal:
        raise SystemExit(str(refusal)) from refusal
    print(device_name(device))
    with tempfile.TemporaryDirectory() as scratch:
        results = [*label_models(device, Path(scratch)), invitee_model(device, Path(scratch))]
    for name, learned, gap in results:
        print(f"{name}: {learned:.0%} right on unseen threads; at most {gap:.4f} from the CPU's result")
    if failed := [name for name, learned, gap in results if not (learned >= LEAST_LEARNED and gap <= LARGEST_GAP)]:
        raise SystemExit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
