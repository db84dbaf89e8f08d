"""The processes that the embedded default consists of."""

from cqa_site.supervisor import Service

LOOPBACK = "127.0.0.1"
ENDS_WHEN_IDLE = "CQA_ENDS_WHEN_IDLE"


def web_server(port: int) -> Service:
    options = f"--bind {LOOPBACK}:{port} --workers 2 --threads 4 --preload --graceful-timeout 2 --log-level warning"
    return Service("web server", ["gunicorn", *options.split(), "--no-control-socket", "cqa_site.wsgi"])


def workers() -> list[Service]:
    return [
        # One thread and a higher priority, so that live labels stay quick while training wants every core.
        Service("score worker", worker_arguments("score"), {"OMP_NUM_THREADS": "1"}),
        Service(
            "train worker", worker_arguments("train"), {"OMP_WAIT_POLICY": "PASSIVE", ENDS_WHEN_IDLE: "1"}, niceness=10
        ),
        Service("mail worker", worker_arguments("default"), niceness=5),
        Service("scheduler", _celery("beat"), niceness=5),
    ]


def worker_arguments(queues: str) -> list[str]:
    quiet = "--without-gossip --without-mingle --without-heartbeat"
    return _celery(f"worker --pool solo --queues {queues} --hostname {queues}@%h {quiet}")


def _celery(arguments: str) -> list[str]:
    return f"celery --quiet --app cqa_site {arguments} --loglevel warning".split()
