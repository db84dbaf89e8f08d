"""Once all threads are here: duplicates get their original, and links and images their new address."""

import re
from collections import Counter, defaultdict
from html import escape
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Q
from django.urls import get_script_prefix, reverse

from cqa_site.exchange import old_addresses
from cqa_site.exchange.models import Origin, Source
from cqa_site.forum import content, uploads
from cqa_site.forum.announcing import announce_many
from cqa_site.forum.models import Post, Question, Upload
from ml.markup import stored_html

BATCH = 200


def link_duplicates(source: Source, notes: Counter[str]) -> None:
    for origin in source.origins.exclude(duplicate_of="").select_related("post"):
        original = source.origins.filter(thread=origin.duplicate_of, key="").values_list("post__question", flat=True)
        if original:
            Question.objects.filter(pk=origin.post.question_id).update(duplicate_of=original[0])
            Origin.objects.filter(pk=origin.pk).update(duplicate_of="")
        else:
            notes["duplicates whose original is missing"] += 1


class Relinker:
    def __init__(self, source: Source, files: Path | None, notes: Counter[str]) -> None:
        self.source, self.notes = source, notes
        self.host = _bare(urlsplit(source.site_url).hostname)
        self.files: dict[str, list[Path]] = defaultdict(list)
        for file in files.rglob("*") if files else ():
            if file.is_file() and not file.is_symlink():
                self.files[file.name].append(file)
        self.brought: dict[Path, str] = {}

    def look_again(self) -> None:
        """At the posts of earlier runs, which did not know the old address or have the uploads."""
        has_links = Q(post__html__contains="href=") | Q(post__html__contains="src=")
        self.source.origins.filter(has_links, has_old_links=False).update(has_old_links=True, was_relinked=True)

    def run(self) -> None:
        waiting = self.source.origins.filter(has_old_links=True).order_by("pk").values_list("pk", flat=True)
        while ids := list(waiting[:BATCH]):
            with transaction.atomic():
                posts = (
                    Post.objects.filter(pk__in=ids, version=1).select_related("origin").select_for_update(of=["self"])
                )
                announce_many({post.question_id for post in posts if self._rewrite(post)})
                Origin.objects.filter(pk__in=ids).update(has_old_links=False)

    def _rewrite(self, post: Post) -> bool:
        addresses = set(content.Content(post.body, post.html).addresses)
        if post.origin.was_relinked:  # a new address can look like an old one
            addresses = {address for address in addresses if not _is_ours(address)}
        moves = {old: new for old in addresses if (new := self._moved(old))}
        if moves:
            spellings = moves | {escape(old, quote=False): new for old, new in moves.items()}
            whole_address = rf"(?<![\w/.:-])({'|'.join(map(re.escape, spellings))})(?=[\s\"'<>)]|[.,;]?(\s|$))"
            body = re.sub(whole_address, lambda old: _in_place_of(old, spellings[old[1]], post.format), post.body)
            Post.objects.filter(pk=post.pk).update(body=body, html=stored_html(body, post.format))  # type: ignore[arg-type]
        return bool(moves)

    def _moved(self, address: str) -> str | None:
        try:
            parts = urlsplit(address)
        except ValueError:
            return None
        if brought := self._upload(PurePosixPath(unquote(parts.path))):
            return brought
        is_relative = not parts.netloc and parts.path.startswith("/")
        if not is_relative and not (self.host and _bare(parts.hostname) == self.host):
            return None
        if origin := old_addresses.find(self.source.origins.all(), parts.path):
            by_thread = reverse("forum:thread-by-id", args=[origin.post.question_id])
            return origin.post.get_absolute_url() if origin.key else by_thread
        self.notes["links and images that still point at the old forum"] += 1
        return urljoin(self.source.site_url, address) if is_relative and self.host else None

    def _upload(self, path: PurePosixPath) -> str | None:
        """By its name, or by its folder too where several have that name. This site's own are stored by key."""
        named = self.files.get(path.parent.name) or self.files.get(path.name, [])
        if len(named) > 1:
            named = [file for file in named if file.parent.name == path.parent.name]
        if len(named) == 1 and named[0] not in self.brought:
            try:
                with named[0].open("rb") as file:
                    self.brought[named[0]] = uploads.keep(File(file, path.name)).get_absolute_url()
            except ValidationError:
                self.notes["uploads that are too large, damaged or of a kind not allowed"] += 1
                self.brought[named[0]] = ""
        return self.brought[named[0]] if len(named) == 1 else None


def _is_ours(address: str) -> bool:
    if upload := uploads.ADDRESS.search(address):
        return Upload.objects.filter(pk=upload[1]).exists()
    return bool(re.fullmatch(rf"{re.escape(get_script_prefix())}[pq]/\d+/", address))


def _in_place_of(old: re.Match[str], new: str, body_format: str) -> str:
    """A link's text stays. In Markdown, a bare address was a link only because it began with http."""
    before = old.string[max(0, old.start() - 3) : old.start()]
    if before.endswith(('="', "='", "](", "]: ")):
        return new
    return old[1] if body_format == "html" or before.endswith(("<", "[", ">", "`")) else f"[{old[1]}]({new})"


def _bare(host: str | None) -> str:
    return (host or "").removeprefix("www.")
