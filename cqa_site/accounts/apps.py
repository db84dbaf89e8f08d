from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "cqa_site.accounts"
    label = "cqa_accounts"
