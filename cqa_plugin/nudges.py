"""Wakes workers. A lost message costs only time, since the sweep sends it again."""

import logging

from django.db import transaction
from django.utils.module_loading import import_string

from cqa_plugin.models import Priority

SWEEP_SECONDS = 15
logger = logging.getLogger(__name__)


def to_score(kind: str, priority: int) -> None:
    # Nudges expire, or those sent during a long training would pile up.
    send(
        "cqa_plugin.tasks.score",
        [kind, int(priority)],
        "score" if priority == Priority.LIVE else "train",
        4 * SWEEP_SECONDS,
    )


def to_train(run_id: int) -> None:
    send("cqa_plugin.tasks.train", [run_id], "train", 4 * SWEEP_SECONDS)


def send(task: str, arguments: list[object], queue: str, expires: int | None = None) -> None:
    def now() -> None:
        try:
            import_string(task).apply_async(arguments, queue=queue, expires=expires, retry=False)
        except Exception as error:  # each broker fails in its own way, and none may fail a saved write
            logger.warning("The broker took no message for %s: %r", task, error)

    transaction.on_commit(now)
