"""Replies labelled and trained on per second, beside plain cross-encoders. Those get a sample, being slow."""

import argparse
import random
import time
from pathlib import Path

from benchmarks.plain_models import CrossEncoder
from benchmarks.reporting import report
from benchmarks.warm import label_file_per_second
from ml.devices import choose_device
from ml.formats import read_threads
from ml.labels.config import LabelConfig
from ml.labels.examples import Pair, to_examples
from ml.labels.labeller import Labeller, Machine
from ml.labels.lessons import to_lessons
from ml.labels.loop import Loop
from ml.manifest import STARTER, read_manifest
from ml.progress import ignore

SAMPLE, BERT_SAMPLE, TRAINING_THREADS = 512, 160, 32
BERT = "google-bert/bert-base-uncased"


def pairs_in(forum: Path) -> list[Pair]:
    pairs = [pair for example in to_examples(list(read_threads(forum)), 0) for pair in example.pairs]
    return random.Random(0).sample(pairs, len(pairs))


def trained_per_second(forum: Path, config: LabelConfig) -> float:
    """The time includes the pass over a development thread that ends an epoch."""
    lessons = to_lessons(list(read_threads(forum))[:TRAINING_THREADS], config.history_replies)
    network = Labeller.load(STARTER, Machine(choose_device("cpu")), to_train=True).network
    started = time.perf_counter()
    Loop(network, config.model_copy(update={"epochs": 1}), lessons, ignore).run(lessons[:1], None)
    return sum(len(lesson.targets) for lesson in lessons) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forum", type=Path, help="A labelled forum.")
    parser.add_argument("--long", type=Path, required=True, help="A forum with long technical replies.")
    options = parser.parse_args()
    config = LabelConfig.model_validate(read_manifest(STARTER).config)
    same, bert, pairs = CrossEncoder(config.backbone, config), CrossEncoder(BERT, config), pairs_in(options.forum)

    def compare(work: str, ours: float, plain: float) -> None:
        report(work, ours=ours, plain=plain, ratio=ours / plain)

    ours = label_file_per_second(options.forum)
    compare("labelling", ours, same.labelled_per_second(pairs[:SAMPLE]))
    compare("labelling, beside BERT-base", ours, bert.labelled_per_second(pairs[:BERT_SAMPLE]))
    long_ones = pairs_in(options.long)[: SAMPLE // 2]
    compare("labelling long replies", label_file_per_second(options.long), same.labelled_per_second(long_ones))
    compare("training", trained_per_second(options.forum, config), same.trained_per_second(pairs[:BERT_SAMPLE]))


if __name__ == "__main__":
    main()
