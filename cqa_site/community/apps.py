from django.apps import AppConfig


class CommunityConfig(AppConfig):
    name = "cqa_site.community"
    label = "cqa_community"
