"""Trains a label model from the site's decisions or from files, and compares it with the active one."""

from pathlib import Path
from typing import Any

from django.db.models import Max, Q

from cqa_plugin.abilities import Training
from cqa_plugin.host import get_host
from cqa_plugin.models import Answer
from ml.comparison import Comparison
from ml.errors import TooLittleData
from ml.formats import threads as threads_format
from ml.labels.comparison import class_prior, compare_labels
from ml.labels.config import LabelConfig
from ml.labels.files import read_lessons
from ml.labels.labeller import Labeller
from ml.labels.lessons import LEAST_VOTES, Lesson, to_lessons
from ml.labels.prediction import Prediction
from ml.labels.split import Part, part_of
from ml.labels.training import train
from ml.progress import Progress
from ranking import split
from ranking.models import KIND
from ranking.reviews import with_confirmed_labels
from ranking.serving import active_labeller, this_machine
from ranking.stores import history_for

MOST_LABELLED_THREADS = 5000  # the most recently reviewed
MOST_VOTED_THREADS = 1000  # the newest, and never more than there are labelled ones


def retrain(training: Training) -> Comparison:
    options, machine = training.run.options, this_machine()
    rival = active_labeller(machine).get()
    parent = None if options.get("afresh") else active_labeller(machine, to_train=True).get().model
    config = _config(options, parent)
    files = [Path(name) for name in options.get("data", ())]
    if files:
        taught, development = read_lessons(config, files, [Path(name) for name in options.get("dev", ())])
        held_out = development
    else:
        parts = _site_lessons(config, training.scratch / "threads.jsonl")
        taught, development, held_out = parts["training"], parts["development"], parts["held_out"]
    checkpoint = Path(options.get("checkpoint") or training.scratch / "checkpoint.safetensors")
    model = train(config, taught, development, machine, parent=parent, checkpoint=checkpoint, listen=training.listen)
    model.manifest.parent = (f"{KIND} version {rival.number}" if rival.number else "starter") if parent else None
    model.manifest.trained_on = [file.name for file in files] or ["this site's labels, accepted replies and votes"]
    model.save(training.out)
    training.listen(Progress(message="Comparing it with the active model."))
    saved = Labeller.load(training.out, machine)  # judged as it will be served
    return compare_labels(held_out, _said(rival.model, held_out), _said(saved, held_out), class_prior(taught))


def _config(options: dict[str, Any], parent: Labeller | None) -> LabelConfig:
    changes = options.get("settings", {})
    if not parent:
        return LabelConfig.of(options.get("model", "fused"), **changes)
    return parent.network.config.continued(**changes)


def _said(model: Labeller | None, lessons: list[Lesson]) -> list[list[Prediction]]:
    if model:
        return model.predict([lesson.example for lesson in lessons])
    return [[Prediction.abstention(place) for place in range(len(lesson.labels))] for lesson in lessons]


def _site_lessons(config: LabelConfig, snapshot: Path) -> dict[Part, list[Lesson]]:
    """From a snapshot, so that a resumed run finds the data its checkpoint was made with."""
    if not snapshot.exists():
        if missing := split.missing_data():
            raise TooLittleData(missing)
        ids = _thread_ids()
        batches = (get_host().load_threads(ids[start : start + 200]) for start in range(0, len(ids), 200))
        threads_format.write((thread for batch in batches for thread in with_confirmed_labels(batch)), snapshot)
    threads = list(threads_format.read(snapshot))
    parts: dict[Part, list[Lesson]] = {}
    for part in ("training", "development", "held_out"):
        chosen = [thread for thread in threads if part_of(thread.id) == part]
        history = history_for(chosen, config.history_replies)
        parts[part] = to_lessons(chosen, config.history_replies, history, augment=part == "training")
    return parts


def _thread_ids() -> list[str]:
    answers = Answer.objects.filter(thread__discussion=False)

    def latest(condition: Q, by: str, limit: int) -> list[str]:
        threads = answers.filter(condition).values_list("thread_id").annotate(last=Max(by)).order_by("-last")
        return [thread_id for thread_id, _ in threads[:limit]]

    labelled = latest(Q(cqa_label__decision__isnull=False), "cqa_label__decision", MOST_LABELLED_THREADS)
    voted = latest(Q(accepted=True) | Q(votes__gte=LEAST_VOTES), "created_at", min(len(labelled), MOST_VOTED_THREADS))
    return sorted({*labelled, *voted})
