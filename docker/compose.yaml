# Settings come from docker/.env; see docs/deployment.md.
name: cqa-site

x-site: &site
  image: cqa-site
  build: { context: .., dockerfile: docker/Dockerfile }
  env_file: [{ path: .env, required: false }]
  environment: &environment
    CQA_URL: ${CQA_URL:?Set it to the address that people will type}
    DATABASE_URL: postgres://cqa:${POSTGRES_PASSWORD:?Choose one, of letters and digits}@postgres/cqa
    CELERY_BROKER_URL: redis://redis/0
    CACHE_URL: redis://redis/1
  volumes: [data:/data]
  init: true
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *site
  healthcheck:
    test: [CMD, python, -c, "import os, redis; redis.from_url(os.environ['CELERY_BROKER_URL']).ping()"]
    interval: 30s

services:
  migrate:
    <<: *site
    command: cqa migrate --noinput
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
  web:
    <<: *site
    command: gunicorn --bind 0.0.0.0:8000 --workers 2 --threads 4 --preload --no-control-socket cqa_site.wsgi
    ports: ["127.0.0.1:${CQA_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
  score:
    <<: *worker
    command: celery --app cqa_site worker --pool solo --queues score
    environment: { <<: *environment, OMP_NUM_THREADS: "1" }
  train:
    <<: *worker
    command: nice celery --app cqa_site worker --pool solo --queues train
  mail:
    <<: *worker
    command: celery --app cqa_site worker --pool solo --queues default
  scheduler:
    <<: *worker
    command: celery --app cqa_site beat
  postgres:
    image: postgres:17
    environment: { POSTGRES_USER: cqa, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD}" }
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped
    healthcheck: { test: [CMD, pg_isready, --host, 127.0.0.1, --username, cqa], interval: 5s }
  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck: { test: [CMD, redis-cli, ping], interval: 5s }

volumes:
  data:
  postgres:
