from celery import shared_task

from cqa_site.forum.announcing import announce_many
from cqa_site.forum.models import Tag


@shared_task
def announce_tag_changes() -> None:
    for tag in Tag.objects.filter(has_unannounced_change=True):
        before = set(tag.questions.values_list("pk", flat=True))
        announce_many(before)
        if tag.questions.count() <= len(before):  # else it changed again meanwhile, and the next round sees to it
            Tag.objects.filter(pk=tag.pk, is_discussion=tag.is_discussion).update(has_unannounced_change=False)
