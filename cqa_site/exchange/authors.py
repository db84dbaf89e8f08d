"""Imported authors: each gets a reserved name of their own, and never somebody's account."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from cqa_plugin.bulk import insert
from cqa_site.accounts import names
from cqa_site.accounts.models import Mail, User
from cqa_site.exchange.models import ImportedAuthor, Source
from ml.records import Post


class Authors:
    def __init__(self, source: Source) -> None:
        self.source, self.no_password = source, make_password(None)
        self.ids: dict[str, int | None] = dict(source.authors.values_list("key", "user"))
        self.taken = {name.casefold() for name in User.objects.values_list("username", flat=True).iterator()}

    def add(self, posts: Iterable[Post]) -> None:
        new: dict[str, User] = {}
        for post in posts:
            if post.author and post.author not in self.ids and post.author not in new:
                new[post.author] = User(
                    username=self._free_name(post.author_name or post.author),
                    password=self.no_password,
                    is_imported=True,
                    mail=Mail.NEVER,
                    date_joined=post.created_at or timezone.now(),
                )
        insert(User, list(new.values()))
        ImportedAuthor.objects.bulk_create(ImportedAuthor(source=self.source, key=key, user=new[key]) for key in new)
        self.ids |= {key: user.pk for key, user in new.items()}

    def _free_name(self, wanted: str) -> str:
        wanted = unicodedata.normalize("NFKC", wanted).removeprefix("@").partition("@")[0]  # never a whole address
        stem = re.sub(r"[^\w.-]+", "_", wanted)[: names.LONGEST - 8].strip("._-")
        stem = stem if stem and not stem.isdecimal() else f"user{stem}"
        choices = chain([stem], (f"{stem}-{number}" for number in count(2)))
        name = next(name for name in choices if name.casefold() not in self.taken)
        self.taken.add(name.casefold())
        return name
