"""What a monitor or a load balancer asks."""

import redis
from django.conf import settings
from django.db import DatabaseError
from django.db.models import Min
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from leagues.models import Revision


@require_safe
@never_cache
def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def ready(request: HttpRequest) -> JsonResponse:
    """Hands can be entered without the broker, so only the database makes this a 503."""
    report: dict[str, object] = {"database": "down", "broker": _broker(), "oldest_work_seconds": None}
    try:
        oldest = Revision.objects.aggregate(oldest=Min("due_since"))["oldest"]
    except DatabaseError:
        return JsonResponse(report, status=503, headers={"Retry-After": "2"})
    age = round((timezone.now() - oldest).total_seconds(), 1) if oldest else 0
    return JsonResponse(report | {"database": "ok", "oldest_work_seconds": age})


def _broker() -> str:
    if not settings.REDIS_URL:
        return "embedded"
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1) as broker:
            broker.ping()
    except redis.RedisError:
        return "down"
    return "ok"
