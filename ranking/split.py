"""Which threads train a label model, and which only ever judge one."""

from collections import Counter

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ml.comparison import LEAST_EXAMPLES
from ml.labels.split import Part, part_of
from ranking.models import ReplyLabel

LEAST_LABELS = 50
LIKELY_ENOUGH = 8 * LEAST_EXAMPLES


def confirmed() -> QuerySet[ReplyLabel]:
    return ReplyLabel.objects.filter(decision__isnull=False, answer__thread__discussion=False).order_by("-decision_id")


def labels_by_part() -> Counter[Part]:
    """All of them only while there are too few, since no more is ever asked."""
    threads = confirmed().values_list("answer__thread", flat=True)
    counts = Counter(map(part_of, threads[:LIKELY_ENOUGH]))
    is_enough = counts["held_out"] >= LEAST_EXAMPLES and counts["training"] and counts["development"]
    return counts if is_enough or counts.total() < LIKELY_ENOUGH else Counter(map(part_of, threads))


def reviews_needed() -> int:
    """About how many more decisions it takes before a new model can be judged, and so promoted."""
    return 5 * max(0, LEAST_EXAMPLES - labels_by_part()["held_out"])


def missing_data() -> str:
    counts = labels_by_part()
    if counts.total() < LEAST_LABELS:
        message = _("Training needs %(needed)d replies labelled by moderators or imported, and there are %(found)d.")
        return message % {"needed": LEAST_LABELS, "found": counts.total()}
    if not counts["training"] or not counts["development"]:
        return _("The labelled replies lie in too few threads. Review replies in some more.")
    return ""
