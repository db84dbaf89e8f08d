"""The one rule for who may be suggested for a question, or invited to it."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Count, Q
from django.utils import timezone

from cqa_plugin.host import Member, get_host
from cqa_plugin.models import KnownThread
from experts.models import Invitation, Outcome, Preferences

WEEK = timedelta(days=7)
IGNORING_COUNTS_FOR = timedelta(days=60)


def eligible(thread: KnownThread, member_ids: Collection[str]) -> dict[str, Member]:
    """Of these members, those who may be suggested, in the order given. Some may be out of reach."""
    host, now = get_host(), timezone.now()
    involved = {
        thread.asker,
        *thread.answers.values_list("author", flat=True),
        *Invitation.objects.filter(thread=thread).values_list("member", flat=True),
    }
    wanted = [each for each in member_ids if each not in involved]
    members, allowed = host.members(wanted), set(host.who_can_see(wanted, thread.scope))
    preferences = Preferences.objects.in_bulk(wanted)
    counts = (
        Invitation.objects.filter(member__in=wanted, created_at__gt=now - IGNORING_COUNTS_FOR)
        .values_list("member")
        .annotate(
            week=Count("pk", filter=Q(created_at__gt=now - WEEK)),
            ignored=Count("pk", filter=Q(outcome=Outcome.IGNORED)),
        )
    )
    load = {member: (week, ignored) for member, week, ignored in counts}
    return {
        each: members[each]
        for each in wanted
        if each in members
        and each in allowed
        and not members[each].barred
        and _welcomes(preferences.get(each) or Preferences(), thread, *load.get(each, (0, 0)))
    }


def weekly_share(per_week: int, ignored: int) -> int:
    """Each invitation lately ignored takes one off a member's week, down to one."""
    return max(1, per_week - ignored)


def _welcomes(preferences: Preferences, thread: KnownThread, this_week: int, ignored: int) -> bool:
    is_paused = preferences.paused_until is not None and preferences.paused_until > timezone.now().date()
    has_room = this_week < weekly_share(preferences.per_week, ignored)
    return has_room and not (preferences.opted_out or is_paused or preferences.mutes(thread))
