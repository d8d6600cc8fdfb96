"""`{% live %}…{% endlive %}` marks the part of a page that refreshes itself."""

from django import template
from django.template.loader import render_to_string
from django.utils import timezone

register = template.Library()


@register.simple_block_tag(takes_context=True)
def live(context: template.Context, content: str, every: int = 5) -> str:
    """One to a page, whose view answers with `live_page`. `every` is in seconds."""
    if "live_tag" not in context:
        return content
    zone = timezone.get_current_timezone_name()
    made = str(context.get("live_made", ""))
    region = {"content": content, "tag": context["live_tag"], "made": made, "every": every, "zone": zone}
    return render_to_string("live/region.html", region)
