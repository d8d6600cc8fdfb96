"""What makes the page an app that can be installed and opened offline."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.utils.translation import get_language, gettext
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from avinas_club.pages.assets import STATIC_FOLDER


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, because a worker controls only the pages under its own address."""
    return HttpResponse((STATIC_FOLDER / "js" / "service-worker.js").read_bytes(), "text/javascript")


@require_safe
def manifest(request: HttpRequest, key: str = "") -> HttpResponse:
    """Each page has its own, beside it, so that the installed app opens that table."""
    icons = [
        {"src": static(f"img/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
        for size in (192, 512)
    ]
    described = {
        "name": "Avinas Club",
        "short_name": "Avinas",
        "description": gettext("Scoring sheets"),
        "lang": get_language(),
        "start_url": "./",
        "scope": "/",
        "display": "standalone",
        "background_color": "#f6efe1",
        "theme_color": "#1d5a43",
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")
