from django.apps import AppConfig


class ForumConfig(AppConfig):
    name = "cqa_site.forum"
    label = "cqa_forum"
