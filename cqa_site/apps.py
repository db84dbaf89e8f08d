from django.apps import AppConfig
from django.db.backends.signals import connection_created

from cqa_site.database import plan_for_short_queries


class SiteConfig(AppConfig):
    name = "cqa_site"

    def ready(self) -> None:
        connection_created.connect(plan_for_short_queries)
