from django.apps import AppConfig


class PluginConfig(AppConfig):
    name = "cqa_plugin"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from cqa_plugin import checks  # noqa: F401 (registers them)
