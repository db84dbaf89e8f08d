"""Lessons from forum files."""

from collections.abc import Sequence
from pathlib import Path

from ml.formats import read_threads
from ml.labels.config import LabelConfig
from ml.labels.lessons import Lesson, to_lessons
from ml.labels.split import part_of
from ml.labels.staging import staged


def read_lessons(
    config: LabelConfig, training_files: Sequence[Path], development_files: Sequence[Path]
) -> tuple[list[Lesson], list[Lesson]]:
    """Training and development lessons. Without development files, a tenth of the threads is set aside.

    Each file is a forum of its own: the same author id in two of them is two people. A file that is given twice
    is staged in two ways.
    """
    training: list[Lesson] = []
    development: list[Lesson] = []
    stage = staged if config.staged_follow_ups else lambda thread, _seed: thread
    for place, path in enumerate(training_files):
        threads = list(read_threads(path))
        aside = {each.id for each in threads if not development_files and part_of(each.id) == "development"}
        training += to_lessons(
            [stage(each, place) for each in threads if each.id not in aside], config.history_replies, augment=True
        )
        development += to_lessons([each for each in threads if each.id in aside], config.history_replies)
    for path in development_files:
        development += to_lessons(list(read_threads(path)), config.history_replies)
    return training, development
