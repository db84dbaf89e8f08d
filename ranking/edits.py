"""What becomes of a reply's label when the reply is posted, edited or voted on."""

from collections import Counter
from collections.abc import Sequence

from cqa_plugin import bulk, history
from cqa_plugin.abilities import Change
from ml.text import words
from ranking.models import ReplyLabel

LEAST_KEPT = 0.8  # of the words that a moderator judged


def follow(changes: Sequence[Change]) -> None:
    written = {reply.id: reply for change in changes for reply in change.written}
    if written:
        before = ReplyLabel.objects.select_related("decision").in_bulk(written)
        rows = []
        for reply_id, reply in written.items():
            decision = before[reply_id].decision if reply_id in before else None
            still_holds = decision is not None and not _is_substantial(decision.text, reply.body)
            rows.append(ReplyLabel(answer_id=reply_id, decision=decision if still_holds else None))
        bulk.upsert(ReplyLabel, rows, ["decision", "is_scored", "suggested", "good", "potential", "bad"])
        history.set_labels({row.pk: row.label for row in rows}, [change.known.id for change in changes])
    revoted = [reply.id for change in changes for reply in change.revotes]
    for row in ReplyLabel.objects.filter(pk__in=revoted, is_scored=True).select_related("answer"):
        row.reckon_urgency()
        row.save(update_fields=["urgency"])


def _is_substantial(judged: str, now: str) -> bool:
    before, after = Counter(words(judged)), Counter(words(now))
    return (before & after).total() < LEAST_KEPT * max(before.total(), after.total())
