from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "cqa_site.notifications"
    label = "cqa_notifications"
