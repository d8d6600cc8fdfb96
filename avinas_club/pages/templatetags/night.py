"""Parts of the organiser's pages."""

from typing import Any

from django import template
from django.utils.html import format_html

from avinas_club.pages.organiser.night.submitting import manage_path, way_back

register = template.Library()


@register.simple_tag(takes_context=True)
def manage(context: template.Context, *parts: object) -> str:
    return manage_path(context["request"], *parts)


@register.inclusion_tag("organiser/night/parts/press.html", takes_context=True)
def press(
    context: template.Context,
    action: str,
    label: str,
    *,
    to: str = "",
    look: str = "",
    ask: str = "",
    **fields: Any,
) -> dict[str, Any]:
    """A button that posts `action` to this page, or `to` another and comes back. With `ask`, it asks first."""
    request = context["request"]
    return {
        "to": to or request.path,
        "label": label,
        "look": look,
        "ask": ask,
        "fields": {"action": action, "back": request.get_full_path() if to else way_back(request), **fields},
        "csrf_token": context.get("csrf_token"),
    }


@register.simple_tag(takes_context=True)
def tab(context: template.Context, address: str, label: str) -> str:
    if context["request"].path == address:
        return format_html('<a href="{}" aria-current="page">{}</a>', address, label)
    return format_html('<a href="{}">{}</a>', address, label)
