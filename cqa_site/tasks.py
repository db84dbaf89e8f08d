from celery import shared_task

from cqa_site import database


@shared_task
def refresh_statistics() -> None:
    database.refresh_statistics()
