from collections.abc import Iterable
from typing import Any

from django import template
from django.template import Context

from cqa_plugin import jobs
from cqa_plugin.models import KnownThread, Label
from cqa_plugin.web import next_poll
from ranking.display import Shown, arrange
from ranking.models import KIND, ReplyLabel

register = template.Library()


@register.simple_tag(takes_context=True)
def in_order(
    context: Context, thread: KnownThread | None, posts: Iterable[Any], tab: str = "best"
) -> list[tuple[Any, Shown | None]]:
    """The host's replies, each with its label. They are matched by primary key, and unknown ones come last."""
    rest = {str(post.pk): post for post in posts}
    shown = arrange(thread, context["request"].user, tab) if thread else []
    return [
        *((rest.pop(each.id), each) for each in shown if each.id in rest),
        *((post, None) for post in rest.values()),
    ]


@register.inclusion_tag("ranking/_label.html", takes_context=True)
def reply_label(context: Context, reply: Shown | None) -> dict[str, Any]:
    return {"reply": reply, "csrf_token": context.get("csrf_token")}


@register.inclusion_tag("ranking/_watcher.html", name="label_watcher")
def watcher(thread: KnownThread | None, polls: int = 0) -> dict[str, Any]:
    """Brings labels to the open page while the thread is being scored."""
    return {
        "thread": thread,
        "is_scoring": thread is not None and jobs.is_marked(KIND, thread),
        **next_poll(polls),
    }


@register.simple_tag
def label_choices() -> list[Label]:
    return list(Label)


@register.filter
def chance_of(row: ReplyLabel, label: Label) -> float | None:
    chance: float | None = getattr(row, label.value)
    return chance
