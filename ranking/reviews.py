"""Moderators' decisions, authors' requests for one, and labels that came with an import."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from cqa_plugin import bulk, history
from cqa_plugin.access import Conflict, get_thread, moderates, require_admin
from cqa_plugin.host import Viewer, get_host
from cqa_plugin.models import Answer, Label
from ml.records import Thread
from ranking.models import Decision, LabelPolicy, ReplyLabel


@transaction.atomic
def decide(
    moderator: Viewer,
    reply_id: str,
    label: str,
    *,
    replaces: str = "",
    revision: str = "",
    drawn_at_random: bool = False,
) -> Decision:
    """`replaces` is the confirmed label that the moderator saw, and `revision` the text's digest."""
    row, member_id = _for_moderator(moderator, reply_id), get_host().member_id(moderator) or ""
    current = row.decision
    if row.answer.thread.discussion:
        raise ValidationError(_("Replies in a discussion are not labelled."))
    if revision and revision != row.answer.digest:
        raise Conflict(_("This reply was edited while you were reading it. Read it again first."))
    if current and current.moderator not in ("", member_id) and current.label not in (replaces, label):
        other = get_host().members([current.moderator]).get(current.moderator)
        message = _("%(name)s has labelled this reply %(label)s. Choose again to overrule them.")
        raise Conflict(
            message % {"name": other.name if other else _("A moderator"), "label": Label(current.label).label}
        )
    if current and (current.moderator, current.label) == (member_id, label) and not row.disputed_at:
        return current
    decision = Decision.objects.create(
        reply_id=reply_id,
        label=label,
        moderator=member_id,
        text=_source_text(row.answer),
        suggested=row.suggested,
        model_version=row.model_version,
        drawn_at_random=drawn_at_random and current is None,
        replaced=current,
        settled_dispute_of=row.disputed_at,
    )
    row.decision, row.disputed_at = decision, None
    _save(row)
    return decision


@transaction.atomic
def undo(moderator: Viewer, reply_id: str) -> None:
    row = _for_moderator(moderator, reply_id)
    decision = row.decision
    if not decision or decision.moderator != get_host().member_id(moderator):
        raise Conflict(_("The latest decision on this reply is not yours to undo."))
    decision.undone_at = timezone.now()
    decision.save(update_fields=["undone_at"])
    row.decision, row.disputed_at = decision.replaced, row.disputed_at or decision.settled_dispute_of
    _save(row)


@transaction.atomic
def dispute(author: Viewer, reply_id: str) -> None:
    row = _locked(author, reply_id)
    if row.answer.author != get_host().member_id(author):
        raise PermissionDenied(_("Only its author can ask for a review of a reply."))
    if row.disputed_digest == row.answer.digest:
        raise ValidationError(_("You have already asked for a review of this version of your reply."))
    row.disputed_at, row.disputed_digest = row.disputed_at or timezone.now(), row.answer.digest
    row.save(update_fields=["disputed_at", "disputed_digest"])


@transaction.atomic
def adopt_labels(threads: Sequence[Thread]) -> None:
    """Take the labels of newly imported replies as confirmed. The records carry the host's ids."""
    decisions = bulk.insert(
        Decision,
        [Decision(reply_id=r.id, label=r.label, text=r.body) for thread in threads for r in thread.replies if r.label],
    )
    bulk.upsert(ReplyLabel, [ReplyLabel(answer_id=each.reply_id, decision=each) for each in decisions], ["decision"])
    history.set_labels({each.reply_id: each.label for each in decisions}, [thread.id for thread in threads])


def with_confirmed_labels(threads: list[Thread]) -> list[Thread]:
    """Fill in the records' labels. The model's own suggestions never get there."""
    rows = ReplyLabel.objects.filter(answer__thread__in=[thread.id for thread in threads])
    confirmed: dict[str, Any] = dict(rows.values_list("pk", "decision__label"))
    for thread in threads:
        for reply in thread.replies:
            reply.label = confirmed.get(reply.id)
    return threads


def set_audience(admin: Viewer, audience: str) -> None:
    require_admin(admin)
    LabelPolicy(pk=1, audience=audience).save()


def _locked(user: Viewer, reply_id: str) -> ReplyLabel:
    for thread_id in Answer.objects.filter(pk=reply_id).values_list("thread_id", flat=True):
        get_thread(user, thread_id, lock=True)
        for row in ReplyLabel.objects.select_related("answer__thread", "decision").filter(pk=reply_id):
            return row
    raise Http404


def _for_moderator(user: Viewer, reply_id: str) -> ReplyLabel:
    row = _locked(user, reply_id)
    if not moderates(user, row.answer.thread):
        raise PermissionDenied(_("Only a moderator can label replies."))
    return row


def _source_text(answer: Answer) -> str:
    replies = (reply for thread in get_host().load_threads([answer.thread_id]) for reply in thread.replies)
    return next((reply.body for reply in replies if reply.id == answer.id), answer.excerpt)


def _save(row: ReplyLabel) -> None:
    row.save(update_fields=["decision", "disputed_at"])
    history.set_labels({row.pk: row.label}, [row.answer.thread_id])
