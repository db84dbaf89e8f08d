"""How a comparison of two models is put to the admin."""

from django.utils.translation import gettext_lazy as _

VERDICTS = {
    "better": _("Promoted: it is clearly better on threads that it was not trained on."),
    "too_few": _("Not promoted: there are fewer than 100 held-out examples to judge it on."),
    "not_clearly_better": _("Not promoted: it is not clearly better than the active model."),
    "learned_nothing": _("Not promoted: it does no better than guessing. The labels may be mixed up or inconsistent."),
    "orders_worse": _("Not promoted: its labels are better, but it orders threads worse."),
}
FIGURES = {
    "log_loss": _("Log loss (lower is better)"),
    "macro_f1": _("Macro-F1"),
    "map": _("Order of replies (MAP)"),
    "mrr": _("Rank of the first answerer (MRR)"),
    "hit_at_5": _("An answerer among the first five"),
}
