"""The admin's page for both kinds of model."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from cqa_plugin import runs, versions
from cqa_plugin.abilities import ABILITIES, Ability
from cqa_plugin.models import AbilityState, KnownThread, Mark, ModelVersion, Priority, TrainingRun
from cqa_plugin.web import action, admin_page, cleaned

VERSION_ACTIONS = {"promote": versions.promote, "roll-back": versions.roll_back, "delete": versions.delete}


class ScheduleForm(forms.Form):
    every_days = forms.TypedChoiceField(
        label=_("Retrain by itself"),
        coerce=int,
        choices=[(0, _("Never")), (1, _("Daily")), (7, _("Weekly")), (30, _("Monthly"))],
    )


@admin_page
def models_page(request: HttpRequest) -> HttpResponse:
    return render(request, "cqa_plugin/models.html", {"panels": [_panel(each) for each in ABILITIES.values()]})


@admin_page
def status(request: HttpRequest, kind: str) -> HttpResponse:
    panel = _panel(_ability(kind))
    response = render(request, "cqa_plugin/_status.html", {"panel": panel})
    if "training" in request.GET and not panel["is_training"]:
        response["HX-Refresh"] = "true"  # there may be a new version to list
    return response


@admin_page
def run_page(request: HttpRequest, run_id: int) -> HttpResponse:
    runs.recover()
    run = get_object_or_404(TrainingRun, pk=run_id)
    return render(request, "cqa_plugin/run.html", {"run": run, "ability": _ability(run.kind)})


@action
def retrain(request: HttpRequest, kind: str) -> None:
    runs.retrain(request.user, _ability(kind).kind, request.POST.get("backbone", ""))


@action
def schedule(request: HttpRequest, kind: str) -> None:
    runs.schedule(request.user, _ability(kind).kind, cleaned(ScheduleForm(request.POST))["every_days"])


@admin_page
@action
def cancel(request: HttpRequest, run_id: int) -> None:
    runs.cancel(request.user, get_object_or_404(TrainingRun, pk=run_id))


@admin_page
@action
def change_version(request: HttpRequest, version_id: int, verb: str) -> None:
    VERSION_ACTIONS[verb](request.user, get_object_or_404(ModelVersion, pk=version_id))


def _ability(kind: str) -> Ability:
    if kind not in ABILITIES:
        raise Http404
    return ABILITIES[kind]


def _panel(ability: Ability) -> dict[str, Any]:
    runs.recover()
    state, marks = AbilityState.of(ability.kind), Mark.objects.filter(kind=ability.kind)
    recent_runs = list(TrainingRun.objects.filter(kind=ability.kind).select_related("version").order_by("-pk")[:6])
    waiting = marks.filter(priority=Priority.BULK).count()
    threads = KnownThread.objects.filter(is_gone=False).count() if waiting else 0
    return {
        "ability": ability,
        "state": state,
        "active": ModelVersion.objects.promoted(ability.kind).first(),
        "versions": ModelVersion.objects.filter(kind=ability.kind).select_related("run").order_by("-number"),
        "runs": recent_runs,
        "is_training": any(run.is_unfinished for run in recent_runs),
        "waiting": waiting,
        "threads": threads,
        "scored": max(0, threads - waiting),
        "failing": marks.filter(attempts__gte=3).count(),
        "schedule": ScheduleForm(initial={"every_days": state.retrain_every_days}, auto_id=f"{ability.kind}_%s"),
    }
