from typing import Any

from django import template
from django.template import Context

from cqa_plugin.host import Viewer, get_host
from cqa_plugin.models import KnownThread
from cqa_plugin.web import next_poll
from experts import for_you, invitations, suggestions
from experts.models import Invitation

register = template.Library()


@register.inclusion_tag("experts/_box.html", takes_context=True)
def invitee_box(context: Context, thread: KnownThread | None) -> dict[str, Any]:
    """Suggested invitees for the asker and moderators; nothing for anyone else."""
    viewer = context["request"].user
    if not (thread and thread.is_open and invitations.may_invite(viewer, thread)):
        return {}
    return box_context(viewer, thread) | {"csrf_token": context.get("csrf_token")}


@register.inclusion_tag("experts/_invited.html", takes_context=True)
def invitation_notice(context: Context, thread: KnownThread | None) -> dict[str, Any]:
    viewer = context["request"].user
    is_invited = (
        viewer.is_authenticated
        and thread
        and thread.is_open
        and for_you.open_invitations(viewer).filter(thread=thread).exists()
    )
    return {"thread": thread if is_invited else None, "csrf_token": context.get("csrf_token")}


def box_context(viewer: Viewer, thread: KnownThread, polls: int = 0) -> dict[str, Any]:
    suggested = suggestions.suggest(viewer, thread)
    invited = list(Invitation.objects.filter(thread=thread).values_list("member", flat=True))
    return {
        "thread": thread,
        "suggestions": suggested,
        "invited": get_host().members(invited).values(),
        "is_ranking": suggestions.is_being_ranked(thread),
        **next_poll(polls),
    }
