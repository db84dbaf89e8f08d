"""The link and licence that imported posts are shown with."""

from django.db.models import QuerySet

from cqa_plugin.prepared import prepared
from cqa_site.exchange.models import Origin


def for_thread(question_id: int) -> dict[int, Origin]:
    return {origin.pk: origin for origin in _credited(question_id)}


@prepared
def _credited(question_id: int) -> QuerySet[Origin]:
    return Origin.objects.filter(post__question=question_id).exclude(url="", licence="").select_related("source")
