"""`{% live %}…{% endlive %}` marks the part of a page that refreshes itself."""

from django import template
from django.template.loader import render_to_string
from django.utils import timezone

from avinas_club.pages.addresses import club_url
from common import right_of_way
from players.changes import Type

register = template.Library()
BUT_RATINGS = ",".join(name for name in Type.values if name != Type.RATINGS_PUBLISHED)


@register.simple_block_tag(takes_context=True)
def live(
    context: template.Context,
    content: str,
    every: int = 5,
    *,
    about: object = None,
    minor: bool = True,
    ratings: bool = False,
    ages: int = 600,
    polled: bool = False,
) -> str:
    """One to a page, whose view answers with `live_page`.

    It is fetched after each change `about` that match or event, or else the club; `minor` ones and new `ratings`
    count only if asked for. In a rush or without a stream it is fetched `every` so many seconds, and always once it
    `ages` by so many. A page that shows what no change tells of is `polled`.
    """
    if "live_tag" not in context:
        return content
    zone = timezone.get_current_timezone_name()
    made = str(context.get("live_made", ""))
    region = {"content": content, "tag": context["live_tag"], "made": made, "every": every, "zone": zone}
    request = context["request"]
    asked = {"about": about, "minor": None if minor else "false", "type": None if ratings else BUT_RATINGS}
    stream = "" if polled else club_url(request.club, "api-changes", **asked, key=context.get("viewing_key"))
    return render_to_string("live/region.html", region | {"stream": stream, "ages": ages})


@register.simple_tag
def give_way() -> str:
    """For each row of a list that a championship makes long."""
    right_of_way.give_way()
    return ""
