"""Which threads train a label model, and which only ever judge one."""

from collections import Counter

from django.db.models import Count
from django.utils.translation import gettext as _

from cqa_plugin.models import Answer
from ml.comparison import LEAST_EXAMPLES
from ml.labels.split import Part, part_of

LEAST_LABELS = 50


def labels_by_part() -> Counter[Part]:
    confirmed = Answer.objects.filter(cqa_label__decision__isnull=False, thread__discussion=False)
    counts: Counter[Part] = Counter()
    for thread_id, labels in confirmed.values_list("thread_id").annotate(labels=Count("id")):
        counts[part_of(thread_id)] += labels
    return counts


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
