"""Invitees in a worker."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

from cqa_plugin import conf
from cqa_plugin.abilities import Engine, Training
from cqa_plugin.active import Active, ActiveModel
from cqa_plugin.host import get_host
from cqa_plugin.models import KnownThread
from experts.events import LiveIndex, asked, latest_events
from experts.models import KIND, Candidate, Invitation, Outcome, Shortlist
from ml.comparison import Comparison
from ml.devices import choose_device
from ml.experts.candidates import Search
from ml.experts.cases import Forum, compare_rankers, to_cases
from ml.experts.config import ExpertConfig
from ml.experts.events import Asked
from ml.experts.ranker import Ranker, TrainedRanker
from ml.experts.training import train
from ml.progress import Progress

SIMILAR_THREADS_KEPT = 20
BUILDING_SECONDS = 0.3  # at a time, so that live labels do not wait for the index
HELD_OUT_SHARE = 0.2
Ranking = list[tuple[str, list[str]]]  # members, best first, with the similar threads they answered


class InviteeEngine(Engine):
    active: Active[Ranker]

    def __init__(self) -> None:
        self.device = choose_device(conf.device())
        self.models = ActiveModel[Ranker](KIND, lambda folder: TrainedRanker.load(folder, self.device), Ranker)

    @cached_property
    def history(self) -> LiveIndex:
        return LiveIndex()

    def prepare(self) -> bool:
        self.active = self.models.get()
        if not self.history.unread and self.history.is_outgrown:
            self.history = LiveIndex()
        return self.history.build_for(BUILDING_SECONDS)

    def score(self, thread_ids: Collection[str]) -> Mapping[str, Ranking]:
        index, rankings = self.history.fresh(), {}
        for thread in KnownThread.objects.open().filter(id__in=thread_ids):
            search = Search(index, asked(thread), time.time())
            ranked = self.active.model.rank(search, get_host().followers(thread.tags))
            rankings[thread.id] = [(member, search.evidence(member, SIMILAR_THREADS_KEPT)) for member, _ in ranked]
        return rankings

    def store(self, results: Mapping[str, Ranking]) -> None:
        Shortlist.objects.filter(thread__in=results).delete()
        Shortlist.objects.bulk_create(Shortlist(thread_id=key, model_version=self.active.number) for key in results)
        Candidate.objects.bulk_create(
            Candidate(shortlist_id=thread_id, member=member, rank=rank, similar_threads=similar)
            for thread_id, ranking in results.items()
            for rank, (member, similar) in enumerate(ranking)
        )

    def train(self, training: Training) -> Comparison:
        """The latest period judges. It only moves forward, so no version has trained on it."""
        options = training.run.options
        config = ExpertConfig.of(options.get("form", "default"), **options.get("settings", {}))
        training.listen(Progress(message="Replaying the answer history."))
        cases = to_cases(_this_forum(), config.latest_questions, training.listen)
        split = int(len(cases) * (1 - HELD_OUT_SHARE))
        ranker = train(config, cases[:split], self.device, training.listen)
        ranker.manifest.trained_on = ["this site's answer history and invitations"]
        ranker.save(training.out)
        return compare_rankers(cases[split:], self.models.get().model, ranker)


def _this_forum() -> Forum:
    invited = defaultdict(list)
    ended = Invitation.objects.filter(outcome__in=(Outcome.ANSWERED, Outcome.DECLINED, Outcome.IGNORED))
    for thread_id, member in ended.values_list("thread_id", "member"):
        invited[thread_id].append(member)
    events = latest_events()
    tags = {tag for event in events if isinstance(event, Asked) for tag in event.tags}
    return Forum(events, get_host().followers(tags), invited)
