"""The standalone site, and the first host of labels and invitees."""

from cqa_site.celery import app as celery_app

__all__ = ["celery_app"]
