"""Sending, declining and ending invitations, and the settings that govern them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from cqa_plugin.access import get_thread, moderates, require_admin
from cqa_plugin.host import Viewer, get_host
from cqa_plugin.models import Answer, KnownThread
from experts.eligibility import eligible
from experts.models import Invitation, InvitationPolicy, Outcome, Preferences


def may_invite(user: Viewer, thread: KnownThread) -> bool:
    return get_host().member_id(user) == thread.asker or moderates(user, thread)


def require_inviter(user: Viewer, thread: KnownThread) -> None:
    if not may_invite(user, thread):
        raise PermissionDenied(_("Only the asker or a moderator can invite people to a question."))


@transaction.atomic
def invite(user: Viewer, thread_id: str, name: str) -> Invitation:
    host, thread = get_host(), get_thread(user, thread_id, lock=True)
    require_inviter(user, thread)
    sender_id, member_id = host.member_id(user) or "", host.member_named(name.strip().removeprefix("@"))
    sender = host.members([sender_id])[sender_id]
    if sender.barred:
        raise PermissionDenied(_("Your account is suspended."))
    if member_id is None:
        raise ValidationError(_("No member is named %(name)s.") % {"name": name})
    _lock_members(sender_id, member_id)
    policy = InvitationPolicy.get()
    per_day = policy.per_day_when_new if sender.is_new else policy.per_day
    today = Invitation.objects.filter(sender=sender_id, created_at__gt=timezone.now() - timedelta(days=1))
    if today.count() >= per_day and not host.is_admin(user):
        raise ValidationError(_("You can send %(count)d invitations a day. Try again tomorrow.") % {"count": per_day})
    text = _("%(name)s invited you to answer “%(title)s”") % {"name": sender.name, "title": thread.title}
    return _send(thread, member_id, sender_id, text)


@transaction.atomic
def invite_automatically(thread_id: str, member_id: str) -> Invitation:
    [thread] = KnownThread.objects.filter(id=thread_id).locked()
    _lock_members(member_id)
    return _send(thread, member_id, "", _("You may know the answer to “%(title)s”") % {"title": thread.title})


def decline(user: Viewer, thread_id: str) -> None:
    """Nobody is told."""
    own = Invitation.objects.filter(member=get_host().member_id(user), thread=thread_id)
    own.filter(outcome__in=(Outcome.OPEN, Outcome.IGNORED)).update(outcome=Outcome.DECLINED)


def settle(threads: Sequence[KnownThread]) -> None:
    """End the invitations that were answered, and withdraw those whose question needs no answer any more."""
    if threads:
        invitations = Invitation.objects.filter(thread__in=threads)
        replied = Exists(Answer.objects.filter(thread=OuterRef("thread"), author=OuterRef("member")))
        invitations.filter(replied).exclude(outcome=Outcome.ANSWERED).update(outcome=Outcome.ANSWERED)
        ended = [thread for thread in threads if not thread.is_open]
        invitations.filter(thread__in=ended, outcome=Outcome.OPEN).update(outcome=Outcome.WITHDRAWN)


def set_preferences(user: Viewer, **values: Any) -> None:
    Preferences.objects.update_or_create(member=get_host().member_id(user), defaults=values)


def set_policy(admin: Viewer, **values: Any) -> None:
    require_admin(admin)
    InvitationPolicy.objects.update_or_create(pk=1, defaults=values)


def _lock_members(*member_ids: str) -> None:
    """So that two requests cannot both take a member's last place."""
    Preferences.objects.bulk_create([Preferences(member=each) for each in sorted(member_ids)], ignore_conflicts=True)
    list(Preferences.objects.filter(member__in=member_ids).order_by("member").select_for_update())


def _send(thread: KnownThread, member_id: str, sender_id: str, text: str) -> Invitation:
    sent, most = Invitation.objects.filter(thread=thread), InvitationPolicy.get().per_question
    if not thread.is_open:
        raise ValidationError(_("This question takes no invitations: it is solved, closed or a discussion."))
    if sent.filter(member=member_id).exists():
        raise ValidationError(_("That member has been invited already."))
    if sent.count() >= most:
        raise ValidationError(_("A question can have %(count)d invitations, and this one has.") % {"count": most})
    member = eligible(thread, [member_id]).get(member_id)
    if not member or not member.reachable or member_id == sender_id:
        raise ValidationError(_("That member cannot be invited to this question."))  # the cause is their own affair
    get_host().notify_invited(member_id, thread.id, sender_id, text)
    return Invitation.objects.create(thread=thread, member=member_id, sender=sender_id)
