"""Imports that an admin uploads in the browser, and a worker carries out."""

import logging
import shutil
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import storages
from django.utils import timezone
from django.utils.text import get_valid_filename

from cqa_plugin import conf, nudges
from cqa_plugin.access import require_admin
from cqa_plugin.models import RunStatus
from cqa_site.accounts.models import User
from cqa_site.exchange.importer import Options, import_forum
from cqa_site.exchange.models import ImportJob
from ml.errors import Refusal

SILENCE = timedelta(minutes=10)
logger = logging.getLogger(__name__)


def submit(admin: User, file: "File[Any]", site_url: str) -> None:
    require_admin(admin)
    stored_as = storages[conf.MODEL_STORAGE].save(f"imports/{uuid4().hex}", file)  # the storage that is not public
    _nudge(ImportJob.objects.create(name=get_valid_filename(file.name or ""), stored_as=stored_as, site_url=site_url))


def resume() -> None:
    silent = ImportJob.objects.filter(status=RunStatus.RUNNING, touched_at__lt=timezone.now() - SILENCE)
    silent.update(status=RunStatus.QUEUED)
    for job in ImportJob.objects.filter(status=RunStatus.QUEUED):
        _nudge(job)


def carry_out(job_id: int) -> None:
    ours, storage = ImportJob.objects.filter(pk=job_id), storages[conf.MODEL_STORAGE]
    if not ours.filter(status=RunStatus.QUEUED).update(status=RunStatus.RUNNING, touched_at=timezone.now()):
        return
    job, told_at = ours.get(), 0.0

    def progress(done: int, total: int | None) -> None:
        nonlocal told_at
        if time.monotonic() - told_at > 1:
            told_at = time.monotonic()
            ours.update(progress=done / (total or 1), touched_at=timezone.now())

    try:
        with tempfile.TemporaryDirectory() as folder:
            with storage.open(job.stored_as) as stored, (Path(folder) / job.name).open("wb") as copy:
                shutil.copyfileobj(stored, copy)
            report = import_forum(Path(folder) / job.name, Options(site_url=job.site_url), progress)
        ours.update(status=RunStatus.SUCCEEDED, report="\n".join(report.lines()))
    except Exception as error:
        if not isinstance(error, Refusal):
            logger.exception("Importing %s failed.", job)
        ours.update(status=RunStatus.FAILED, report=str(error))
    storage.delete(job.stored_as)


def _nudge(job: ImportJob) -> None:
    nudges.send("cqa_site.exchange.tasks.import_upload", [job.pk], "train", 60)
