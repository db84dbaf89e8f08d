from typing import Any

from django.db import transaction

from cqa_plugin import commands
from cqa_site.forum.models import Post, Question
from cqa_site.search import index

BATCH = 100


class Command(commands.Command):
    help = "Build the search index anew, as after moving to another database."

    def handle(self, **_: Any) -> None:
        ids = list(Question.objects.order_by("pk").values_list("pk", flat=True))
        with self.progress_bar() as bar:
            for start in bar.track(range(0, len(ids), BATCH), description="Indexing"):
                with transaction.atomic():
                    locked = list(
                        Question.objects.filter(pk__in=ids[start : start + BATCH]).order_by("pk").select_for_update()
                    )
                    index.refresh(list(Post.objects.filter(question__in=locked).values_list("pk", flat=True)))
