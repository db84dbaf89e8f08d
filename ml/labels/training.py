"""From lessons to a finished label model."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from ml.errors import TooLittleData
from ml.labels import inference
from ml.labels.config import LabelConfig
from ml.labels.labeller import Labeller, Machine
from ml.labels.language import main_languages
from ml.labels.lessons import Lesson
from ml.labels.loop import Loop
from ml.labels.topics import fit_topics
from ml.labels.tuning import tune
from ml.metrics import average_precision, macro_f1
from ml.progress import Listener, Progress, ignore
from ml.records import LABELS
from ml.word_table import WordTable, read_word_vectors, train_word_vectors


def train(
    config: LabelConfig,
    training: Sequence[Lesson],
    development: Sequence[Lesson],
    machine: Machine,
    *,
    parent: Labeller | None = None,
    checkpoint: Path | None = None,
    listen: Listener = ignore,
) -> Labeller:
    """A `parent` is trained further, in place. It keeps its words and topics, on which its weights depend."""
    if not training or not development:
        raise TooLittleData(
            f"Labels, votes or accepted replies were found in {len(training)} training and {len(development)} "
            "development threads. Both need at least one."
        )
    replies = sum(len(lesson.targets) for lesson in training)
    listen(Progress(message=f"Training {config.kind} on {replies:,} replies, on {machine.device.type}."))
    torch.manual_seed(config.seed)
    model = parent or Labeller.untrained(config, _fit_words(config, training), machine)
    model.manifest.config = config.model_dump(mode="json")
    learned = main_languages([lesson.example for lesson in training])
    model.manifest.languages = sorted({*model.manifest.languages, *learned})
    Loop(model.network.to(machine.device), config, training, listen).run(development, checkpoint)
    finish(model, development)
    return model


def finish(model: Labeller, development: Sequence[Lesson]) -> None:
    """Tune a model on development threads, and note its figures on them."""
    logits = inference.logits(model.network, [lesson.example for lesson in development])
    tuning = tune(logits, development, model.tuning, order_by_facts=model.network.config.facts)
    gold, guessed, precisions = [], [], []
    for lesson, thread_logits in zip(development, logits, strict=True):
        chances = tuning.probabilities(thread_logits)
        gold += [LABELS.index(label) for label in lesson.labels if label]
        guessed += tuning.labels(chances)[[label is not None for label in lesson.labels]].tolist()
        if any(lesson.labels):
            scores = tuning.scores(chances, lesson.example).tolist()
            precisions.append(average_precision([label == "good" for label in lesson.labels], scores))
    model.manifest.tuned = tuning.model_dump(mode="json")
    model.manifest.figures = {}
    if gold:
        model.manifest.figures = {
            "development_macro_f1": round(100 * macro_f1(np.array(gold), np.array(guessed)), 2),
            "development_map": round(100 * fmean(precisions), 2),
        }


def _fit_words(config: LabelConfig, lessons: Sequence[Lesson]) -> WordTable:
    threads = [[each.example.pairs[0].question, *(pair.reply for pair in each.example.pairs)] for each in lessons]
    if config.kind == "hnnma":
        if config.word_vectors:
            return read_word_vectors(Path(config.word_vectors))
        return train_word_vectors([text for texts in threads for text in texts], config.word_dimensions, config.seed)
    if config.topics:
        return fit_topics([" ".join(texts) for texts in threads], config.topic_counts, config.seed)
    return WordTable.empty()
