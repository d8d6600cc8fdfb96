"""Parts of a club's pages."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def club_link(context: template.Context, section: str, label: str, also: str = "") -> str:
    """A link to a section of the club's site, marked when the page is within it or `also`."""
    request = context["request"]
    address = f"/c/{request.club.slug}/{section}"
    within = (address, f"/c/{request.club.slug}/{also or section}")
    current = SafeString(' aria-current="page"') if request.path.startswith(within) else ""
    return format_html('<a href="{}"{}>{}</a>', address, current, label)
