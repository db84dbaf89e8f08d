"""Prometheus metrics, for an admin's token. They come from the database, so any web process gives the same."""

from collections.abc import Iterator

from django.db.models import Count, Min
from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric, SummaryMetricFamily
from rest_framework.request import Request
from rest_framework.views import APIView

from cqa_plugin.abilities import ABILITIES
from cqa_plugin.access import require_admin
from cqa_plugin.models import UNFINISHED, AbilityState, Mark, Priority, RunStatus, TrainingRun


class Metrics(APIView):
    for_members = True

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        require_admin(request.user)
        return HttpResponse(generate_latest(self), content_type=CONTENT_TYPE_LATEST)

    def collect(self) -> Iterator[Metric]:
        depth = GaugeMetricFamily("cqa_queue_depth", "Threads waiting to be scored.", labels=["kind", "priority"])
        oldest = GaugeMetricFamily("cqa_queue_oldest_seconds", "The longest wait now.", labels=["kind", "priority"])
        waits = SummaryMetricFamily("cqa_time_to_label_seconds", "From a live change to its result.", labels=["kind"])
        runs = CounterMetricFamily("cqa_training_runs", "Training runs that have ended.", labels=["kind", "status"])
        for kind in ABILITIES:
            for priority in Priority:
                marks = Mark.objects.filter(kind=kind, priority=priority).aggregate(
                    count=Count("pk"), since=Min("marked_at")
                )
                waited = (timezone.now() - marks["since"]).total_seconds() if marks["since"] else 0
                depth.add_metric([kind, priority.name.lower()], marks["count"])
                oldest.add_metric([kind, priority.name.lower()], waited)
            state = AbilityState.of(kind)
            waits.add_metric([kind], state.live_results, state.live_seconds)
            for status in sorted(set(RunStatus.values) - set(UNFINISHED)):
                runs.add_metric([kind, status], TrainingRun.objects.filter(kind=kind, status=status).count())
        yield from (depth, oldest, waits, runs)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple:
        return super().perform_content_negotiation(request, force=True)  # Prometheus does not ask for JSON
