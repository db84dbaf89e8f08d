"""Starting and cancelling training runs, and noticing those whose worker died."""

from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from cqa_plugin import nudges
from cqa_plugin.abilities import ABILITIES
from cqa_plugin.access import Conflict, require_admin
from cqa_plugin.host import Viewer
from cqa_plugin.models import UNFINISHED, AbilityState, RunStatus, TrainingRun

HEARTBEAT_SECONDS = 5
SILENCE = timedelta(seconds=12 * HEARTBEAT_SECONDS)
MOST_ATTEMPTS = 3


def retrain(admin: Viewer, kind: str, backbone: str = "") -> TrainingRun:
    """With a `backbone`, training starts from it and not from the active model."""
    require_admin(admin)
    ability = ABILITIES[kind]
    if backbone and backbone not in dict(ability.backbones):
        raise ValidationError(_("That backbone is not one of those offered."))
    run = create(kind, {"settings": {"backbone": backbone}, "afresh": True} if backbone else {})
    if missing := ability.missing_data():
        run.status, run.error, run.finished_at = RunStatus.FAILED, missing, timezone.now()
        run.save()
    else:
        nudges.to_train(run.pk)
    return run


def retrain_if_possible(kind: str) -> TrainingRun | None:
    if ABILITIES[kind].missing_data():
        return None
    try:
        run = create(kind, {})
    except Conflict:
        return None
    nudges.to_train(run.pk)
    return run


def create(kind: str, options: dict[str, Any], **fields: Any) -> TrainingRun:
    try:
        with transaction.atomic():
            return TrainingRun.objects.create(kind=kind, options=options, **fields)
    except IntegrityError as error:
        raise Conflict(_("This model is being trained already. Wait for that run, or cancel it.")) from error


def cancel(admin: Viewer, run: TrainingRun) -> None:
    require_admin(admin)
    unfinished = TrainingRun.objects.filter(pk=run.pk, status__in=UNFINISHED)
    unfinished.update(status=RunStatus.CANCELLED, finished_at=timezone.now())


def schedule(admin: Viewer, kind: str, every_days: int) -> None:
    require_admin(admin)
    AbilityState.change(kind, retrain_every_days=every_days)


def recover() -> None:
    """Needs no broker, so that a dead run is seen for what it is even while the broker is down too."""
    now = timezone.now()
    silent = TrainingRun.objects.filter(status=RunStatus.RUNNING, heartbeat_at__lt=now - SILENCE)
    ended = {"status": RunStatus.FAILED, "finished_at": now}
    silent.filter(options__has_key="command").update(**ended, error="The command that ran it was stopped.")
    silent.filter(attempt__gte=MOST_ATTEMPTS).update(
        **ended, error=f"Its worker died {MOST_ATTEMPTS} times. It may be running out of memory."
    )
    silent.update(status=RunStatus.QUEUED)


def sweep() -> None:
    recover()
    for run_id in TrainingRun.objects.filter(status=RunStatus.QUEUED).values_list("pk", flat=True):
        nudges.to_train(run_id)
    for state in AbilityState.objects.filter(retrain_every_days__gt=0, kind__in=ABILITIES):
        since = timezone.now() - timedelta(days=state.retrain_every_days)
        if not TrainingRun.objects.filter(kind=state.kind, created_at__gt=since).exists():
            retrain_if_possible(state.kind)
