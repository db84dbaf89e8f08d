from django.apps import AppConfig


class ModerationConfig(AppConfig):
    name = "cqa_site.moderation"
    label = "cqa_moderation"
