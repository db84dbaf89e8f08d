from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from cqa_plugin import commands
from cqa_site.accounts import tokens
from cqa_site.accounts.models import User


class Command(commands.Command):
    help = "Print a new API token for a member, to be sent as `Authorization: Bearer TOKEN`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **_: Any) -> None:
        self.ensure_database()
        user = User.objects.filter(username__iexact=username).first()
        if not user:
            raise CommandError(f"No member is named {username}.")
        self.stdout.write(tokens.create(user, "command line"))
