"""Open questions that fit a member."""

from collections import Counter

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cqa_plugin.host import Viewer, get_host
from cqa_plugin.models import Answer, KnownThread, Label
from experts.models import Candidate, Invitation, Outcome, Preferences

LATEST_QUESTIONS = 500
LATEST_ANSWERS = 100
NEAR_THE_TOP = 10
SHOWN = 30


def open_invitations(viewer: Viewer) -> QuerySet[Invitation]:
    own = Invitation.objects.filter(member=get_host().member_id(viewer), outcome=Outcome.OPEN)
    return (
        own.filter(thread__in=KnownThread.objects.visible_to(viewer)).select_related("thread").order_by("-created_at")
    )


def questions_for(viewer: Viewer) -> list[tuple[KnownThread, str]]:
    """Each with its reason. The model's ranking leads; tags cover what it has not ranked since the member acted."""
    member = get_host().member_id(viewer) or ""
    threads = KnownThread.objects.visible_to(viewer).open().exclude(asker=member).exclude(answers__author=member)
    latest = list(threads.exclude(cqa_invitations__member=member).order_by("-asked_at")[:LATEST_QUESTIONS])
    ranks = dict(
        Candidate.objects.filter(member=member, shortlist__in=[each.id for each in latest]).values_list(
            "shortlist", "rank"
        )
    )
    has_good = set(Answer.objects.filter(thread__in=latest, label=Label.GOOD).values_list("thread", flat=True))
    own = Answer.objects.showing_expertise().filter(author=member).select_related("thread").order_by("-created_at")
    answered = Counter(tag for answer in own[:LATEST_ANSWERS] for tag in answer.thread.tags)
    followed, preferences = set(get_host().followed_tags(member)), Preferences.of(member)
    fitting = []
    for thread in latest:
        known = sorted(set(thread.tags) & answered.keys(), key=lambda tag: -answered[tag])
        rank = ranks.get(thread.id, LATEST_QUESTIONS)
        if tags := sorted(followed.intersection(thread.tags)):
            reason = _("You follow %(tag)s") % {"tag": tags[0]}
        elif known:
            reason = _("You have answered in %(tag)s") % {"tag": known[0]}
        elif rank < NEAR_THE_TOP:
            reason = _("You are among the likeliest to answer")
        else:
            continue
        if not preferences.mutes(thread):
            fitting.append(((thread.id in has_good, rank, -len(tags) - len(known)), thread, reason))
    return [(thread, reason) for _key, thread, reason in sorted(fitting, key=lambda each: each[0])[:SHOWN]]
