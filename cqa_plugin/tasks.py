"""Celery's entry points. Schedule `sweep` every `nudges.SWEEP_SECONDS`."""

import subprocess
import sys
from typing import Any

from celery import shared_task
from celery.signals import worker_init, worker_ready

from cqa_plugin import conf, jobs, nudges, runs, trainer
from cqa_plugin.abilities import ABILITIES
from cqa_plugin.models import AbilityState, Priority
from ml.errors import Refusal


@shared_task(ignore_result=True)
def score(kind: str, priority: int) -> str:
    try:
        return f"Scored {jobs.work(ABILITIES[kind], Priority(priority))} threads."
    except Refusal as problem:
        AbilityState.change(kind, problem=str(problem))
        return str(problem)


@shared_task(ignore_result=True)
def train(run_id: int) -> str:
    run = trainer.claim(run_id)
    if not run:
        return "The run is not waiting."
    trainer.execute(run)
    return f"{run}: {run.status}."


@shared_task(ignore_result=True)
def sweep() -> None:
    """Pick up whatever a dead broker or a killed worker dropped."""
    runs.sweep()
    for kind, ability in ABILITIES.items():
        ability.sweep()
        state = AbilityState.of(kind)
        for priority, is_wanted in ((Priority.LIVE, bool(state.problem)), (Priority.BULK, state.needs_rescoring)):
            if is_wanted or jobs.due(kind, priority).exists():
                nudges.to_score(kind, priority)


@worker_init.connect
def refuse_without_gpu(**_: Any) -> None:
    if not has_wanted_device():
        raise SystemExit("CQA_DEVICE is cuda, but torch sees no GPU.")


@worker_ready.connect
def start_at_once(**_: Any) -> None:
    """Loads the models before the first reply needs them, and takes up what was left while workers were down."""
    nudges.send("cqa_plugin.tasks.sweep", [], "default")
    for kind in ABILITIES:
        nudges.to_score(kind, Priority.LIVE)


def has_wanted_device() -> bool:
    """Asks another process, because this one may not import torch before it forks."""
    probe = [sys.executable, "-c", "import sys, torch; sys.exit(not torch.cuda.is_available())"]
    return conf.device() != "cuda" or subprocess.run(probe, check=False).returncode == 0
