"""Shows that reviews teach: a forum's labels go through the real queue and retraining, in its order and at random.

Each trial is a site of its own in a temporary folder. Below 500 reviews too few are held out for a model to be
promoted by itself, so it is promoted as an admin would by hand.
"""

import argparse
import json
import multiprocessing
import os
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from io import StringIO
from itertools import islice
from pathlib import Path

import django
from django.core.management import call_command

from ml.formats import read_threads
from ml.formats import threads as threads_format

STEPS = (100, 300, 1000)
COLOURS = {"queue": "#1f5bbd", "random": "#b3590a"}


def trial(options: argparse.Namespace, order: str, steps: tuple[int, ...], labels: str) -> dict[int, float]:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "CELERY_BROKER_URL", "CACHE_URL", "CQA_S3_BUCKET"):
            os.environ.pop(name, None)
        os.environ.update(
            CQA_DATA_DIR=folder, CQA_STARTER=str(options.start), DJANGO_SETTINGS_MODULE="cqa_site.settings"
        )
        django.setup()
        threads, gold = list(islice(read_threads(options.forum), options.threads)), {}
        for reply in (reply for thread in threads for reply in thread.replies):
            gold[reply.id], reply.label = str(reply.label), None
        if labels == "shuffled":
            gold = dict(zip(gold, random.Random(0).sample(list(gold.values()), len(gold)), strict=True))
        threads_format.write(threads, Path(folder) / "forum.jsonl")
        call_command("import_forum", Path(folder) / "forum.jsonl", stdout=StringIO())
        return _review_and_retrain(options.dev, gold, order, steps, labels)


def _review_and_retrain(
    dev: Path, gold: dict[str, str], order: str, steps: tuple[int, ...], labels: str
) -> dict[int, float]:
    from benchmarks.labels import figures
    from cqa_plugin import jobs
    from cqa_plugin.abilities import ABILITIES
    from cqa_plugin.models import Priority, TrainingRun
    from cqa_site.accounts.models import User
    from cqa_site.exchange.models import Origin
    from ranking import queue, reviews
    from ranking.serving import active_labeller, this_machine

    def measure() -> float:
        model = active_labeller(this_machine()).get().model
        assert model
        return figures(model, dev)["macro_f1"]

    moderator, chance = User.objects.create_superuser("benchmark-moderator"), random.Random(0)
    answers = {str(post): gold[key] for post, key in Origin.objects.exclude(key="").values_list("post", "key")}
    curve, done = {0: measure()} if order == "queue" else {}, 0
    for step in steps:
        while order == "queue" and jobs.work(ABILITIES["ranking"], Priority.BULK):
            pass
        while done < step:
            if order == "queue":
                batch = [item.row.pk for item in queue.next_batch(moderator, queue.Filters())]
            else:
                batch = chance.sample(sorted(queue.waiting(moderator).values_list("pk", flat=True)), queue.BATCH)
            for reply_id in batch:
                reviews.decide(moderator, reply_id, answers[reply_id])
            done += len(batch)
        call_command("train_ranking", promote=True, stdout=StringIO())
        verdict = TrainingRun.objects.filter(kind="ranking").values_list("comparison__verdict", flat=True).last()
        curve[step] = measure()
        print(
            json.dumps(
                {"order": order, "labels": labels, "reviews": step, "macro_f1": curve[step], "verdict": verdict}
            ),
            flush=True,
        )
    return curve


def chart(curves: dict[str, dict[int, float]]) -> str:
    def at(reviews: int, score: float) -> tuple[float, float]:
        return 50 + reviews / 2, 250 - (score - 20) * 5

    parts = ['<rect width="640" height="300" fill="#fff"/><text x="10" y="16">Development macro-F1, by reviews</text>']
    parts += [f'<text x="{at(step, 0)[0]}" y="275" text-anchor="middle">{step}</text>' for step in (0, *STEPS)]
    for score in range(20, 70, 10):
        y = at(0, score)[1]
        parts.append(f'<text x="20" y="{y + 4}">{score}</text><path d="M50 {y}h500" stroke="#ddd"/>')
    for place, (name, curve) in enumerate(curves.items()):
        points = " ".join("{:.0f},{:.0f}".format(*at(*point)) for point in curve.items())
        parts.append(f'<polyline points="{points}" fill="none" stroke="{COLOURS[name]}" stroke-width="2"/>')
        parts.append(f'<text x="565" y="{60 + 20 * place}" fill="{COLOURS[name]}">{name}</text>')
    body = "\n".join(parts)
    frame = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 300" font-family="sans-serif" font-size="13"'
    return f"<svg {frame}>\n{body}\n</svg>\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forum", type=Path, help="A labelled forum, whose labels stand in for a moderator.")
    parser.add_argument("--dev", type=Path, required=True)
    parser.add_argument("--start", type=Path, required=True, help="A model that has seen neither file.")
    parser.add_argument("--threads", type=int, default=250)
    parser.add_argument("--chart", type=Path, required=True)
    options = parser.parse_args()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh_process:
        by_queue, at_random = (fresh_process.submit(trial, options, order, STEPS, "true").result() for order in COLOURS)
        print(json.dumps({"reviews": 0, "macro_f1": by_queue[0]}), flush=True)
        options.chart.write_text(chart({"queue": by_queue, "random": {0: by_queue[0]} | at_random}))
        for labels in ("true", "shuffled"):
            fresh_process.submit(trial, options, "random", (9 * options.threads,), labels).result()


if __name__ == "__main__":
    main()
