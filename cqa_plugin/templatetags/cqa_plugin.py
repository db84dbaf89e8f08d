from typing import Any

from django import template
from django.utils.translation import gettext as _

from cqa_plugin.abilities import ABILITIES, Ability
from cqa_plugin.host import Viewer, get_host
from cqa_plugin.models import AbilityState, Answer, KnownThread, Label, TrainingRun
from cqa_plugin.wording import FIGURES, VERDICTS

register = template.Library()
CHART_WIDTH, CHART_HEIGHT = 600, 120


@register.simple_tag
def abilities() -> list[Ability]:
    return list(ABILITIES.values())


@register.simple_tag(takes_context=True)
def known_thread(context: template.Context, thread_id: object) -> KnownThread | None:
    """What the other tags take. None for a thread that is hidden from the viewer, or not announced yet."""
    return KnownThread.objects.visible_to(context["request"].user).filter(pk=str(thread_id)).first()


@register.inclusion_tag("cqa_plugin/_problems.html")
def model_problems(user: Viewer) -> dict[str, Any]:
    """Tells an admin, and nobody else, why labels or invitees are not arriving."""
    return {"states": AbilityState.objects.exclude(problem="") if get_host().is_admin(user) else ()}


@register.inclusion_tag("cqa_plugin/_loss_chart.html")
def loss_chart(run: TrainingRun) -> dict[str, Any]:
    if len(run.losses) < 2:
        return {}
    lowest, highest = min(run.losses), max(run.losses)
    points = (
        (CHART_WIDTH * place / (len(run.losses) - 1), CHART_HEIGHT * (highest - loss) / (highest - lowest or 1))
        for place, loss in enumerate(run.losses)
    )
    return {"points": " ".join(f"{x:.0f},{y:.0f}" for x, y in points), "first": run.losses[0], "last": run.losses[-1]}


@register.inclusion_tag("cqa_plugin/_comparison.html")
def comparison(run: TrainingRun, *, in_full: bool = False) -> dict[str, Any]:
    found = run.comparison or {}
    details = found["details"] if in_full else {}
    changes = details.get("changes", [])
    answers = Answer.objects.select_related("thread").in_bulk([change["reply"] for change in changes])
    matrices = [list(zip(Label.labels, matrix, strict=True)) for matrix in details.get("confusion", ())]
    return {
        "verdict": VERDICTS[found["verdict"]],
        "examples": found["examples"],
        "wins": round(100 * found["wins"]),
        "figures": [(title, *found["figures"][name]) for name, title in FIGURES.items() if name in found["figures"]],
        "labels": Label.labels,
        "matrices": list(zip([_("Before"), _("New model")], matrices, strict=False)),
        "changes": [
            (answers[change["reply"]], *(Label(change[key]).label for key in ("before", "after", "gold")))
            for change in changes
            if change["reply"] in answers
        ],
    }


@register.filter
def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < 90:
        return _("%d s") % seconds
    return _("%d min") % round(seconds / 60) if seconds < 5400 else _("%d h") % round(seconds / 3600)
