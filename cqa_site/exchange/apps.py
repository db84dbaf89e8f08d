from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    name = "cqa_site.exchange"
    label = "cqa_exchange"

    def ready(self) -> None:
        from allauth.account.signals import email_confirmed, user_logged_in

        from cqa_site.exchange.claims import claim

        email_confirmed.connect(claim)
        user_logged_in.connect(claim)
