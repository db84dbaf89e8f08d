"""Imports a forum. Each batch is one transaction, so an interrupted import goes on when it is run again."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from cqa_plugin import runs
from cqa_site.database import refresh_statistics
from cqa_site.exchange import claims, relinking, rows
from cqa_site.exchange.authors import Authors
from cqa_site.exchange.spool import Spool
from cqa_site.forum import fragments, tags
from cqa_site.forum.models import TAG_LENGTH, Kind, Question
from ml.errors import BadFile
from ml.formats.table import read_table
from ml.records import Thread


@dataclass
class Options:
    source: str = ""
    site_url: str = ""
    uploads: Path | None = None
    members: Path | None = None
    skip_tags: list[str] = field(default_factory=list)
    dry_run: bool = False


@dataclass
class Report:
    options: Options
    added: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)
    advice: list[str] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        counts = [self.added[kind] for kind in (Kind.OPENING, Kind.REPLY, Kind.COMMENT)]
        verb = "Would import" if self.options.dry_run else "Imported"
        yield "{} {:,} questions, {:,} replies and {:,} comments.".format(verb, *counts)
        yield from (f"Left out: {count:,} {cause}." for cause, count in (+self.skipped).items())
        yield from (f"Note: {count:,} {what}." for what, count in (+self.notes).items())
        yield from self.advice


def import_forum(path: Path, options: Options, progress: Callable[[int, int | None], None]) -> Report:
    """`progress` hears how many threads are done, and of how many once that is known."""
    report = Report(options)
    if options.uploads and not options.uploads.is_dir():
        raise BadFile(f"{options.uploads}: no such folder.")
    addresses = claims.addresses(read_table(options.members, claims.COLUMNS)) if options.members else {}
    with tempfile.TemporaryFile() as file:
        spool = Spool(path, file, report.skipped, lambda: progress(0, None))
        source = spool.source(options.source)
        has_moved = source.pk and options.site_url not in ("", source.site_url)
        source.site_url = options.site_url or source.site_url
        if not options.dry_run:
            source.save()
            if has_moved:
                fragments.restamp(Question.objects.filter(posts__origin__source=source))
            authors = Authors(source)
        done = 0
        for threads in spool.batches():
            everything = [entry for thread in threads for entry in rows.entries(_tidied(thread, report))]
            if options.dry_run:
                known = rows.known_posts(source, threads)
                new = [entry for entry in everything if entry.place not in known]
            else:
                new = rows.Batch(source, authors, threads).save()
            report.added.update(entry.kind for entry in new)
            report.skipped["posts that were imported before"] += len(everything) - len(new)
            done += len(threads)
            progress(done, spool.size)
    if not options.dry_run:
        refresh_statistics()
        relinking.link_duplicates(source, report.notes)
        relinker = relinking.Relinker(source, options.uploads, report.notes)
        if has_moved or options.uploads:
            relinker.look_again()
        relinker.run()
        report.skipped["members who wrote none of these posts"] += claims.offer(source, addresses)
        if not source.site_url and source.origins.filter(url__startswith="/").exists():
            report.advice.append("Run it again with --site-url to link each post to its original, as CC BY-SA asks.")
        if report.added:
            is_training = runs.retrain_if_possible("experts")
            report.advice.append(
                "The workers now label the replies" + (" and train the invitee model." if is_training else ".")
            )
    return report


def _tidied(thread: Thread, report: Report) -> Thread:
    patterns = [tags.normal(pattern) for pattern in report.options.skip_tags]
    thread.tags = [tag for tag in thread.tags if not any(fnmatchcase(tags.normal(tag), each) for each in patterns)]
    answerable = {None, thread.id, *(reply.id for reply in thread.replies)}
    report.notes[f"tags cut to {TAG_LENGTH} characters"] += sum(len(tag) > TAG_LENGTH for tag in thread.tags)
    report.notes["replies to a reply that is missing"] += sum(
        reply.reply_to not in answerable for reply in thread.replies
    )
    report.skipped["accepted marks after a thread's first"] += max(0, sum(each.accepted for each in thread.replies) - 1)
    report.notes["posts without a date, which take their thread's or today's"] += sum(
        not post.created_at for post in (thread, *thread.replies)
    )
    return thread
