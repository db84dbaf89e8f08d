from django.apps import AppConfig


class RankingConfig(AppConfig):
    name = "ranking"
    label = "cqa_ranking"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from cqa_plugin.abilities import register
        from ranking.ability import Ranking

        register(Ranking())
