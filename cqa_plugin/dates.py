"""Records always carry a time zone; a host's database may not."""

from datetime import datetime

from django.conf import settings
from django.utils import timezone


def to_database(moment: datetime | None) -> datetime:
    if moment is None:
        raise ValueError("A host must give every post its created_at.")
    return moment if settings.USE_TZ else timezone.make_naive(moment)
