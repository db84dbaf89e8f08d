"""Labels in a worker."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from cqa_plugin import bulk, history
from cqa_plugin.abilities import Engine, Training
from cqa_plugin.active import Active
from cqa_plugin.host import get_host
from ml.comparison import Comparison
from ml.devices import return_freed_memory
from ml.errors import BackboneMissing, BadModel
from ml.labels.labeller import Labeller
from ml.labels.prediction import Prediction
from ml.manifest import WEIGHTS
from ranking.downloads import Download
from ranking.models import ReplyLabel
from ranking.retraining import retrain
from ranking.serving import active_labeller, this_machine
from ranking.stores import KeptVectors, history_for

SCORED_FIELDS = ("is_scored", "suggested", "good", "potential", "bad", "score", "model_version", "urgency")


class LabelEngine(Engine):
    active: Active[Labeller | None]

    def __init__(self) -> None:
        self.models = active_labeller(replace(this_machine(), may_download=False))
        self.download = Download()

    def prepare(self) -> bool:
        try:
            self.active = self.models.get()
        except BackboneMissing as missing:
            raise BadModel(self.download.explain(missing)) from missing
        return True

    def score(self, thread_ids: Collection[str]) -> Mapping[str, dict[str, Prediction]]:
        threads, model = get_host().load_threads(thread_ids), self.active.model
        said = {each.id: [Prediction.abstention(place) for place in range(len(each.replies))] for each in threads}
        if model:
            questions = [thread for thread in threads if not thread.discussion]
            kept = KeptVectors(model.manifest.checksums[WEIGHTS])
            labelled = model.label(questions, history_for(questions, model.history_replies), kept)
            return_freed_memory()
            said.update(zip([thread.id for thread in questions], labelled, strict=True))
        return {
            each.id: dict(zip([reply.id for reply in each.replies], said[each.id], strict=True)) for each in threads
        }

    def store(self, results: Mapping[str, dict[str, Prediction]]) -> None:
        rows = ReplyLabel.objects.filter(answer__thread__in=results).select_related("answer", "decision")
        scored = []
        for row in rows.defer("answer__excerpt", "decision__text"):
            if said := results[row.answer.thread_id].get(row.pk):
                label, row.good, row.potential, row.bad, row.score = said
                row.suggested, row.is_scored, row.model_version = label or "", True, self.active.number
                row.reckon_urgency()
                scored.append(row)
        bulk.upsert(ReplyLabel, scored, SCORED_FIELDS)
        history.set_labels({row.pk: row.label for row in scored}, results)

    def train(self, training: Training) -> Comparison:
        return retrain(training)
