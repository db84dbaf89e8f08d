"""The five people an asker is shown, each with a reason that is true when it is read."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cqa_plugin import jobs
from cqa_plugin.host import Member, Viewer, get_host
from cqa_plugin.models import Answer, KnownThread, Mark, Priority
from experts.eligibility import eligible
from experts.invitations import require_inviter
from experts.models import KIND, Candidate, Shortlist

SHOWN = 5
LINKS = 3
FRESH_FOR = timedelta(minutes=1)
MONTH = timedelta(days=30)


@dataclass
class Suggestion:
    member: Member
    reason: str
    threads: list[KnownThread] = field(default_factory=list)


def suggest(viewer: Viewer, thread: KnownThread) -> list[Suggestion]:
    """Members who can be reached come first. The stored ranking is used, and a fresh one asked for if it is old."""
    require_inviter(viewer, thread)
    if not thread.is_open:
        return []
    _refresh(thread)
    similar = ranked(thread)
    followers = get_host().followers(thread.tags)
    suggestions = []
    # Someone who cannot be invited is of use only for the similar answers they left.
    for member in sorted(
        eligible(thread, similar).values(), key=lambda m: (not m.reachable, not (m.reachable or similar[m.id]))
    ):
        if member.id != get_host().member_id(viewer):
            suggestion = _explain(viewer, thread, member, similar[member.id], followers.get(member.id, ()))
            suggestions += [suggestion] if suggestion else []
        if len(suggestions) == SHOWN:
            break
    return suggestions


def ranked(thread: KnownThread) -> dict[str, list[str]]:
    """Members, best first, with the similar threads each has answered."""
    return dict(Candidate.objects.filter(shortlist=thread.id).order_by("rank").values_list("member", "similar_threads"))


def is_being_ranked(thread: KnownThread) -> bool:
    return jobs.is_marked(KIND, thread)


def _refresh(thread: KnownThread) -> None:
    is_fresh = Shortlist.objects.filter(thread=thread, ranked_at__gt=timezone.now() - FRESH_FOR).exists()
    if not is_fresh and not Mark.objects.filter(kind=KIND, thread=thread, priority=Priority.LIVE).exists():
        with transaction.atomic():
            jobs.mark(KIND, KnownThread.objects.filter(id=thread.id).locked(), Priority.LIVE)


def _explain(
    viewer: Viewer, thread: KnownThread, member: Member, similar_ids: list[str], followed: Collection[str]
) -> Suggestion | None:
    answers = Answer.objects.visible_to(viewer).showing_expertise().filter(author=member.id)
    since = timezone.now() - MONTH
    similar = list(answers.filter(thread__in=similar_ids).select_related("thread").order_by("-created_at"))
    lately = list(dict.fromkeys(answer.thread for answer in similar if answer.created_at > since))
    ever = sorted({answer.thread for answer in similar}, key=lambda each: similar_ids.index(each.id))
    if ever and not member.reachable:
        text = ngettext(
            "answered this before, in %d similar question", "answered this before, in %d similar questions", len(ever)
        )
        return Suggestion(member, text % len(ever), ever[:LINKS])
    if lately:
        text = ngettext(
            "answered %d similar question in the last 30 days",
            "answered %d similar questions in the last 30 days",
            len(lately),
        )
        return Suggestion(member, text % len(lately), lately[:LINKS])
    if ever:
        text = ngettext("answered %d similar question", "answered %d similar questions", len(ever))
        return Suggestion(member, text % len(ever), ever[:LINKS])
    if tags := [tag for tag in thread.tags if tag in followed]:
        return Suggestion(member, _("follows the tag %(tag)s") % {"tag": tags[0]})
    counts = answers.aggregate(
        ever=Count("thread", distinct=True), lately=Count("thread", distinct=True, filter=Q(created_at__gt=since))
    )
    if count := counts["lately"]:
        text = ngettext("answered %d question in the last 30 days", "answered %d questions in the last 30 days", count)
        return Suggestion(member, text % count)
    if count := counts["ever"]:
        return Suggestion(member, ngettext("answered %d question here", "answered %d questions here", count) % count)
    return None  # whatever made them a candidate is gone, or is not this viewer's to see
