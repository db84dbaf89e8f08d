from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    name = "cqa_site.exchange"
    label = "cqa_exchange"
