from django.apps import AppConfig


class ExpertsConfig(AppConfig):
    name = "experts"
    label = "cqa_experts"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from cqa_plugin.abilities import register
        from experts.ability import Experts

        register(Experts())
