"""How labels take part in the plugin's scoring and training."""

from collections.abc import Collection, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from cqa_plugin import conf
from cqa_plugin.abilities import Ability, Change
from cqa_plugin.models import KnownThread
from ranking import edits, split
from ranking.models import KIND, PairVector


class Ranking(Ability):
    kind = KIND
    title = _("Reply labels")
    engine_path = "ranking.engine.LabelEngine"
    admin_page = "cqa_ranking:policy"
    backbones = (
        ("cross-encoder/ms-marco-MiniLM-L12-v2", _("MiniLM: English, quick")),
        ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", _("Multilingual MiniLM: 50 languages")),
        ("google-bert/bert-base-uncased", _("BERT-base: English, wants a GPU")),
        ("google-bert/bert-base-multilingual-cased", _("Multilingual BERT: 104 languages, wants a GPU")),
    )

    def threads_changed(self, changes: Sequence[Change]) -> Collection[str]:
        edits.follow(changes)
        return [
            change.known.id for change in changes if change.affects_labels and change.thread and change.thread.replies
        ]

    def threads_to_rescore(self) -> QuerySet[KnownThread]:
        PairVector.objects.all().delete()
        return KnownThread.objects.filter(is_gone=False)

    def untrained_name(self) -> str:
        return str(_("The starter model") if conf.starter() else _("No model: replies stay in posted order"))

    def missing_data(self) -> str:
        return split.missing_data()
