from functools import partial
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db import transaction
from django.db.models.signals import post_delete, post_save


class MachinaHostConfig(AppConfig):
    name = "cqa_machina"

    def ready(self) -> None:
        from cqa_machina import checks  # noqa: F401 (registers them)

        # A post is half saved when its own signal comes. Machina then saves its topic, with everything in place.
        post_save.connect(topic_saved, "forum_conversation.Topic")
        post_delete.connect(post_deleted, "forum_conversation.Post")
        post_delete.connect(user_deleted, settings.AUTH_USER_MODEL)


def topic_saved(instance: Any, raw: bool, **_: Any) -> None:
    from cqa_plugin.changes import threads_changed

    if not raw:
        threads_changed([str(instance.pk)])


def post_deleted(instance: Any, **_: Any) -> None:
    """After the commit, since this may be one step of deleting a topic, a forum or a user."""
    from cqa_plugin.changes import threads_changed

    transaction.on_commit(partial(threads_changed, [str(instance.topic_id)]))


def user_deleted(instance: Any, **_: Any) -> None:
    from cqa_plugin.changes import member_left

    transaction.on_commit(partial(member_left, str(instance.pk)))
