from celery import shared_task

from cqa_site.exchange import jobs


@shared_task
def import_upload(job_id: int) -> None:
    jobs.carry_out(job_id)


@shared_task
def resume_imports() -> None:
    jobs.resume()
