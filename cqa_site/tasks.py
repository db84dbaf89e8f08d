import os
import sys
from typing import Any

from celery import shared_task
from celery.signals import task_postrun
from celery.worker import state
from django.core.management import call_command

from cqa_plugin.models import UNFINISHED, Mark, Priority, TrainingRun
from cqa_site import database
from cqa_site.services import ENDS_WHEN_IDLE


@shared_task
def tidy_up() -> None:
    call_command("clearsessions")
    database.refresh_statistics()


@task_postrun.connect
def end_when_idle(**_: Any) -> None:
    """Only ending gives back the memory of torch and its models. `serve` starts a fresh worker, which is small."""
    if os.environ.get(ENDS_WHEN_IDLE) and "torch" in sys.modules:
        has_work = Mark.objects.filter(priority=Priority.BULK), TrainingRun.objects.filter(status__in=UNFINISHED)
        if not any(each.exists() for each in has_work):
            state.should_stop = os.EX_OK  # as SIGTERM would set it, but without a word
