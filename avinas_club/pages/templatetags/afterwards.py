"""`{% afterwards caller match %}` is for the table's plain page, which has no script to fetch that part."""

from django import template

from avinas_club.pages.live import Context
from avinas_club.pages.public.afterwards import afterwards_of
from games.callers import Caller
from games.models import Match

register = template.Library()


@register.inclusion_tag("public/afterwards.html")
def afterwards(caller: Caller, match: Match) -> Context:
    return {"after": afterwards_of(caller, match)}
