"""The link and licence that imported posts are shown with."""

from cqa_site.exchange.models import Origin
from cqa_site.forum.models import Question


def for_thread(question: Question) -> dict[int, Origin]:
    credited = Origin.objects.filter(post__question=question).exclude(url="", licence="")
    return credited.select_related("source").in_bulk()
