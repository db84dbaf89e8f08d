from typing import Any

from django import template
from django.template import Context

from cqa_plugin.models import KnownThread, Label, Mark
from cqa_plugin.web import next_poll
from ranking.display import Shown
from ranking.models import KIND, ReplyLabel

register = template.Library()


@register.inclusion_tag("ranking/_label.html", takes_context=True)
def reply_label(context: Context, reply: Shown | None) -> dict[str, Any]:
    return {"reply": reply, "csrf_token": context.get("csrf_token")}


@register.inclusion_tag("ranking/_watcher.html", name="label_watcher")
def watcher(thread: KnownThread, polls: int = 0) -> dict[str, Any]:
    """Brings labels to the open page while the thread is being scored."""
    return {
        "thread": thread,
        "is_scoring": Mark.objects.filter(kind=KIND, thread=thread).exists(),
        **next_poll(polls),
    }


@register.simple_tag
def label_choices() -> list[Label]:
    return list(Label)


@register.filter
def chance_of(row: ReplyLabel, label: Label) -> float | None:
    chance: float | None = getattr(row, label.value)
    return chance
