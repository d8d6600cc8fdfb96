"""`{% notices %}` shows the notices of a club's coming events."""

from typing import Any

from django import template

from avinas_club.pages.public.sign_ups import notices_of

register = template.Library()


@register.inclusion_tag("public/parts/notices.html", takes_context=True)
def notices(context: template.Context) -> dict[str, Any]:
    return {"request": context["request"], "notices": notices_of(context["request"].club)}
