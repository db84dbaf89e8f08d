"""Web and workers as separate machines would run them, sharing only Postgres, Redis and S3. Then things die."""

import sys

import boto3
import pytest

from benchmarks.processes import eventually, free_port, is_listening
from ml import toy
from ml.formats import threads as threads_format
from tests.ranking.test_retraining import STRICTER
from tests.support import GOOD

pytestmark = pytest.mark.once
# The real periods, shortened so that the test need not wait them out.
IMPATIENT_WORKER = """
import sys, datetime, django
from cqa_site.celery import app
django.setup()
from cqa_plugin import jobs, runs
from ml.labels import config, loop
loop.CHECKPOINT_SECONDS, jobs.FIRST_LEASE = 0, datetime.timedelta(seconds=3)
config.FURTHER_TRAINING |= {"learning_rate": 1e-2, "epochs": 6}
app.worker_main(["worker", "--pool=solo", "--without-mingle", "--queues", sys.argv[1]])
"""


def worker(site, queues):
    return site.start(sys.executable, "-c", IMPATIENT_WORKER, queues, CQA_DATA_DIR=str(site.folder / queues))


def start_s3(site):
    port = free_port()
    site.python("moto.server", "-H", "127.0.0.1", "-p", port)
    eventually(lambda: is_listening(port))
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
    endpoint = f"http://127.0.0.1:{port}"
    site.environment |= {name.upper(): value for name, value in keys.items()}
    site.environment |= {"CQA_S3_BUCKET": "site", "CQA_S3_ENDPOINT": endpoint, "CQA_SECRET_KEY": "shared"}
    bucket = boto3.resource("s3", endpoint_url=endpoint, region_name="us-east-1", **keys).Bucket("site")
    bucket.create()
    return bucket


def test_training_and_batch_scoring_outlive_their_workers_and_the_broker(production):
    site, threads = production, toy.forum(400)
    bucket = start_s3(site)
    for reply in (reply for thread in threads for reply in thread.replies):
        reply.label = STRICTER[reply.label]
    threads_format.write(threads, site.folder / "old.jsonl")
    site.create_admin()
    site.manage("import_forum", site.folder / "old.jsonl")
    site.sql("DELETE FROM cqa_plugin_trainingrun")
    site.python("gunicorn", "--bind", f"127.0.0.1:{site.port}", "--no-control-socket", "cqa_site.wsgi")
    site.python("celery", "--app", "cqa_site", "beat")
    worker(site, "score,default")
    eventually(lambda: is_listening(site.port))

    def left_to_score():
        return site.sql("SELECT count(*) FROM cqa_plugin_mark WHERE kind = 'ranking' AND priority = 1")

    trainer = worker(site, "train")
    eventually(lambda: 0 < left_to_score() < 400)
    site.kill(trainer)
    assert left_to_score() > 0

    trainer = worker(site, "train")
    run = f"training-runs/{site.api('training-runs', kind='ranking')['id']}"
    eventually(lambda: site.api(run)["progress"] > 0.1)
    site.kill(trainer)
    site.kill(site.redis)
    site.sql("UPDATE cqa_plugin_trainingrun SET heartbeat_at = now() - interval '2 minutes'")
    assert site.api(run)["status"] == "queued"
    site.api("questions", title="Posted while the broker is down")

    site.start_redis()
    assert site.label_of(GOOD) == "good"
    worker(site, "train")
    eventually(lambda: site.api(run)["status"] == "succeeded")
    assert "Resuming epoch" in site.sql("SELECT log FROM cqa_plugin_trainingrun")
    assert site.label_of(GOOD) == "bad"
    eventually(
        lambda: site.sql("SELECT count(*) = 0 FROM cqa_ranking_replylabel WHERE model_version IS DISTINCT FROM 1")
    )
    assert len(list(bucket.objects.filter(Prefix="models/ranking/"))) == 3
