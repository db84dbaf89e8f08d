"""How invitees take part in the plugin's scoring and training."""

from collections.abc import Collection, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from cqa_plugin.abilities import Ability, Change
from cqa_plugin.models import Answer, KnownThread
from experts import invitations, upkeep
from experts.models import KIND, Candidate, Invitation, Preferences

LEAST_QUESTIONS = 60


class Experts(Ability):
    kind = KIND
    title = _("Invitees")
    engine_path = "experts.engine.InviteeEngine"
    admin_page = "cqa_experts:overview"

    def threads_changed(self, changes: Sequence[Change]) -> Collection[str]:
        invitations.settle([change.known for change in changes if not change.is_new])
        # Old imported questions are ranked only if someone asks to see their invitees.
        return [
            each.known.id for each in changes if each.is_new and each.known.is_open and upkeep.is_recent(each.known)
        ]

    def threads_to_rescore(self) -> QuerySet[KnownThread]:
        return KnownThread.objects.open().filter(cqa_shortlist__isnull=False)

    def untrained_name(self) -> str:
        return str(_("A plain rule: recent answers to similar questions"))

    def missing_data(self) -> str:
        found = Answer.objects.showing_expertise().values("thread").distinct()[:LEAST_QUESTIONS].count()
        message = _(
            "Training needs %(needed)d questions answered by someone other than the asker, and there are %(found)d."
        )
        return message % {"needed": LEAST_QUESTIONS, "found": found} if found < LEAST_QUESTIONS else ""

    def forget_member(self, member_id: str) -> None:
        for model in (Candidate, Invitation, Preferences):
            model.objects.filter(member=member_id).delete()

    def sweep(self) -> None:
        upkeep.sweep()
