"""Switching the language of a page."""

from django import template
from django.conf import settings
from django.http import QueryDict
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language, get_language_info

register = template.Library()


@register.simple_tag(takes_context=True)
def language_switch(context: template.Context) -> SafeString:
    """A link to this page in each other language, named in that language."""
    request = context.get("request")
    query = request.GET.copy() if request else QueryDict(mutable=True)
    links = []
    for code, _name in settings.LANGUAGES:
        if code != get_language():
            query["lang"] = code
            links.append((query.urlencode(), code, get_language_info(code)["name_local"].capitalize()))
    return format_html_join("", '<a href="?{0}" lang="{1}" hreflang="{1}" rel="nofollow">{2}</a>', links)
