"""How invitations went lately, for the admin."""

from collections import Counter
from datetime import timedelta
from statistics import median
from typing import Any

from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from cqa_plugin.host import get_host
from cqa_plugin.models import KnownThread, Label
from experts.models import Invitation

PERIOD = timedelta(days=30)
BUSIEST = 10
LATEST_QUESTIONS = 200


def last_month() -> dict[str, Any]:
    since = timezone.now() - PERIOD
    sent = Invitation.objects.filter(created_at__gt=since)
    outcomes = Counter(dict(sent.values_list("outcome").annotate(Count("pk"))))
    load = Counter(dict(sent.values_list("member").annotate(Count("pk"))))
    members = get_host().members([member for member, _ in load.most_common(BUSIEST)])
    asked = KnownThread.objects.filter(asked_at__gt=since)
    return {
        "sent": outcomes.total(),
        "outcomes": outcomes,
        "members_invited": len(load),
        "busiest": [(members.get(member), count, count / load.total()) for member, count in load.most_common(BUSIEST)],
        "wait_with": _median_wait(asked.filter(id__in=sent.values("thread"))),
        "wait_without": _median_wait(asked.exclude(id__in=sent.values("thread"))),
    }


def _median_wait(threads: QuerySet[KnownThread]) -> float | None:
    """Seconds to the first Good reply, among the latest questions that have one."""
    latest = list(threads.order_by("-asked_at").values_list("id", flat=True)[:LATEST_QUESTIONS])
    firsts = KnownThread.objects.filter(id__in=latest, answers__label=Label.GOOD).annotate(
        first=Min("answers__created_at")
    )
    waits = [(first - asked_at).total_seconds() for asked_at, first in firsts.values_list("asked_at", "first")]
    return median(waits) if waits else None
