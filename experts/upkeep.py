"""What happens to invitations and rankings as time passes."""

from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from cqa_plugin.models import KnownThread, Label
from experts import invitations, suggestions
from experts.eligibility import eligible
from experts.models import Invitation, InvitationPolicy, Outcome, Shortlist

IGNORED_AFTER = timedelta(days=7)
RANKINGS_KEPT = timedelta(days=30)
AUTOMATIC_INVITEES = 3
AUTOMATIC_WINDOW = timedelta(days=1)  # so that turning the setting on does not invite to every old question


def is_recent(thread: KnownThread) -> bool:
    return thread.asked_at > timezone.now() - RANKINGS_KEPT


def sweep() -> None:
    now = timezone.now()
    Invitation.objects.filter(outcome=Outcome.OPEN, created_at__lt=now - IGNORED_AFTER).update(outcome=Outcome.IGNORED)
    Shortlist.objects.filter(ranked_at__lt=now - RANKINGS_KEPT).delete()
    hours = InvitationPolicy.get().automatic_after_hours
    if hours is not None:
        due = now - timedelta(hours=hours)
        waiting = KnownThread.objects.open().filter(asked_at__range=(due - AUTOMATIC_WINDOW, due))
        for thread in waiting.exclude(answers__label=Label.GOOD).exclude(cqa_invitations__sender=""):
            _invite_the_best(thread)


def _invite_the_best(thread: KnownThread) -> None:
    reachable = [member for member in eligible(thread, suggestions.ranked(thread)).values() if member.reachable]
    for member in reachable[:AUTOMATIC_INVITEES]:
        with suppress(ValidationError):  # a cap was reached meanwhile
            invitations.invite_automatically(thread.id, member.id)
