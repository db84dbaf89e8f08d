"""Which replies a moderator is shown next."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Greatest
from django.utils.translation import gettext as _

from cqa_plugin.host import Viewer, get_host
from cqa_plugin.models import Answer
from ml.markup import stored_html
from ml.records import Post, Thread
from ranking.models import Decision, ReplyLabel

BATCH = 20
RANDOM_ONE_IN = 10
SURE_FROM = 0.8
FRONT = 900
LATEST_DRAWN = 500


@dataclass
class Filters:
    label: str = ""  # one of the three, or "none" for abstentions
    confidence: str = ""  # "sure" or "unsure"
    tag: str = ""
    since: date | None = None
    disputed: bool = False


@dataclass
class Item:
    row: ReplyLabel
    thread: Thread
    drawn_at_random: bool = False

    @property
    def question(self) -> dict[str, object]:
        return self._shown(self.thread)

    @property
    def around(self) -> dict[str, dict[str, object]]:
        """The reply, with the one before and the one after."""
        place = next(place for place, reply in enumerate(self.thread.replies) if reply.id == self.row.pk)
        wanted = {"before": place - 1, "reply": place, "after": place + 1}
        return {
            key: self._shown(self.thread.replies[at])
            for key, at in wanted.items()
            if 0 <= at < len(self.thread.replies)
        }

    def _shown(self, post: Post) -> dict[str, object]:
        return {"html": stored_html(post.body, post.format), "post": post, "by_asker": self.thread.is_by_asker(post)}


def scopes_of(moderator: Viewer) -> Collection[str]:
    """Refuses anyone who moderates nothing."""
    if scopes := get_host().moderated_scopes(moderator):
        return scopes
    raise PermissionDenied(_("Only a moderator can label replies."))


def waiting(moderator: Viewer) -> QuerySet[ReplyLabel]:
    theirs = Answer.objects.filter(pk=OuterRef("pk"), thread__scope__in=scopes_of(moderator), thread__discussion=False)
    # As a join, SQLite would start from the threads and sort every reply.
    return ReplyLabel.objects.filter(Exists(theirs), Q(decision=None) | Q(disputed_at__isnull=False))


def next_batch(moderator: Viewer, filters: Filters, skipped: Collection[str] = ()) -> list[Item]:
    """Disputes, then where a decision teaches most. Every tenth place of an unfiltered batch is drawn by lot."""
    rows = _filtered(waiting(moderator), filters).exclude(pk__in=skipped).select_related("answer__thread", "decision")
    undecided = rows.none() if filters.disputed else rows.filter(decision=None, disputed_at=None)
    drawn = []
    if filters == Filters():
        drawn = list(undecided.exclude(suggested="").order_by("ticket")[: BATCH // RANDOM_ONE_IN])
    chosen = list(rows.filter(disputed_at__isnull=False).order_by("disputed_at")[: BATCH - len(drawn)])
    chosen += _most_urgent(
        undecided.exclude(pk__in=[row.pk for row in drawn]), BATCH - len(drawn) - len(chosen), filters
    )
    for number, row in enumerate(drawn, 1):
        chosen.insert(number * RANDOM_ONE_IN - 1, row)
    return to_items(chosen, drawn)


def to_items(rows: list[ReplyLabel], drawn: Collection[ReplyLabel] = ()) -> list[Item]:
    threads = get_host().load_threads({row.answer.thread_id for row in rows})
    thread_of = {reply.id: thread for thread in threads for reply in thread.replies}
    return [Item(row, thread_of[row.pk], row in drawn) for row in rows if row.pk in thread_of]


def agreement() -> dict[str, int]:
    """How often moderators kept the suggestion, among the latest replies drawn by lot."""
    drawn = Decision.objects.filter(drawn_at_random=True, undone_at=None).exclude(suggested="")
    latest = drawn.order_by("-pk").values_list("label", "suggested")[:LATEST_DRAWN]
    return {"drawn": len(latest), "agreed": sum(label == suggested for label, suggested in latest)}


def _most_urgent(rows: QuerySet[ReplyLabel], count: int, filters: Filters) -> list[ReplyLabel]:
    if filters.tag:  # no database can tell how common a tag is here, and a common one is found near the front
        front = ReplyLabel.objects.filter(decision=None).order_by("-urgency").values_list("pk", flat=True)[:FRONT]
        if len(found := list(rows.filter(pk__in=list(front)).order_by("-urgency")[:count])) == count:
            return found
    return list(rows.order_by("-urgency")[:count])


def _filtered(rows: QuerySet[ReplyLabel], filters: Filters) -> QuerySet[ReplyLabel]:
    if filters.label:
        rows = rows.filter(suggested="" if filters.label == "none" else filters.label)
    if filters.confidence:
        lookup = "confidence__gte" if filters.confidence == "sure" else "confidence__lt"
        rows = rows.alias(confidence=Greatest("good", "potential", "bad")).filter(**{lookup: SURE_FROM})
    if filters.tag:
        rows = rows.filter(answer__thread__tag_lines__icontains=f"\n{filters.tag}\n")
    if filters.since:
        rows = rows.filter(answer__created_at__date__gte=filters.since)
    return rows.filter(disputed_at__isnull=False) if filters.disputed else rows
