from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "cqa_site.search"
    label = "cqa_search"
