"""Carries out one training run, in a worker or in a command."""

import logging
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from statistics import fmean
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from cqa_plugin import conf, versions
from cqa_plugin.abilities import ABILITIES, Training
from cqa_plugin.models import RunStatus, TrainingRun
from cqa_plugin.runs import HEARTBEAT_SECONDS
from ml.errors import Refusal
from ml.progress import Listener, Progress, ignore

CHART_POINTS = 100
REPORT_SECONDS = 1.0
logger = logging.getLogger(__name__)


class Stopped(Exception):
    """The run was cancelled, or handed to another worker."""


def claim(run_id: int) -> TrainingRun | None:
    queued = TrainingRun.objects.filter(pk=run_id, status=RunStatus.QUEUED)
    if queued.update(status=RunStatus.RUNNING, attempt=F("attempt") + 1, heartbeat_at=timezone.now()):
        return TrainingRun.objects.get(pk=run_id)
    return None


def execute(run: TrainingRun, echo: Listener = ignore) -> None:
    """Train, save the result as a version, and promote it if it earned that."""
    from ml.devices import choose_device, device_name

    ours = TrainingRun.objects.filter(pk=run.pk, status=RunStatus.RUNNING, attempt=run.attempt)
    scratch = conf.work_folder() / "runs" / f"{run.pk}-{run.created_at:%s}"
    reporter = _Reporter(run, ours, echo)
    try:
        with _heartbeat(ours):
            reporter.write(device=device_name(choose_device(conf.device())))
            out = scratch / f"model-{run.attempt}"
            comparison = ABILITIES[run.kind].engine.train(Training(run, scratch, out, reporter))
            reporter.write()
            version = versions.save(run.kind, out)
        with transaction.atomic():
            finished = {"finished_at": timezone.now(), "progress": 1, "comparison": asdict(comparison)}
            reporter.write(status=RunStatus.SUCCEEDED, version=version, **finished)
            if comparison.verdict == "better":
                versions.activate(version)
    except Stopped:
        pass
    except Exception as error:
        if not isinstance(error, Refusal):
            logger.exception("%s failed.", run)
        cause = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
        ours.update(status=RunStatus.FAILED, error=cause, log=run.log, finished_at=timezone.now())
    run.refresh_from_db()
    if not run.is_unfinished:
        shutil.rmtree(scratch, ignore_errors=True)


class _Reporter:
    def __init__(self, run: TrainingRun, ours: QuerySet[TrainingRun], echo: Listener) -> None:
        self.run, self.ours, self.echo = run, ours, echo
        self.written_at = 0.0
        self.first: tuple[float, float] | None = None
        self.losses: list[float] = []

    def __call__(self, progress: Progress) -> None:
        self.echo(progress)
        run, now = self.run, time.monotonic()
        if progress.message:
            run.log += f"{timezone.now():%H:%M:%S} {progress.message}\n"
        if progress.done is not None:
            started, done_then = self.first = self.first or (now, progress.done)
            run.progress = progress.done
            if progress.done > done_then:
                run.seconds_left = (now - started) / (progress.done - done_then) * (1 - progress.done)
        if progress.loss is not None:
            self.losses.append(progress.loss)
            if run.progress * CHART_POINTS >= len(run.losses) + 1:
                run.losses.append(round(fmean(self.losses), 4))
                self.losses = []
        if progress.message or now - self.written_at >= REPORT_SECONDS:
            self.write()

    def write(self, **fields: Any) -> None:
        run, self.written_at = self.run, time.monotonic()
        state = {"progress": run.progress, "seconds_left": run.seconds_left, "losses": run.losses, "log": run.log}
        if not self.ours.update(**state | fields):
            raise Stopped


@contextmanager
def _heartbeat(ours: QuerySet[TrainingRun]) -> Iterator[None]:
    """From a thread, since one step of training may be silent for minutes."""
    stop = threading.Event()

    def beat() -> None:
        while not stop.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):
                ours.all().update(heartbeat_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
