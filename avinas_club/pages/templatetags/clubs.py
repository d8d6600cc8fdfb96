"""Links, forms and buttons."""

from typing import Any

from django import template
from django.conf import settings
from django.forms.utils import flatatt
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, get_language_info

from avinas_club.pages import addresses
from avinas_club.pages.forms import Form

register = template.Library()


@register.simple_tag(takes_context=True)
def club_url(context: template.Context, name: str, /, *arguments: object, **query: Any) -> str:
    """Like `url`, for a page of the club at hand. Keywords become the query string."""
    return addresses.club_url(context["request"].club, name, *arguments, **query)


@register.simple_tag(takes_context=True)
def tab(context: template.Context, label: str, name: str, *arguments: object, section: bool = False) -> str:
    """A link that is marked on its own page, and for a `section` on the pages within it."""
    request, address = context["request"], club_url(context, name, *arguments)
    current = request.path.startswith(address) if section else request.path == address
    current |= name == "standings" and request.resolver_match.url_name in ("season", "print-season")
    return format_html(
        "<a{}>{}</a>", flatatt({"href": address, "aria-current": "page" if current else None}), label
    )


@register.simple_block_tag(takes_context=True, name="form")
def form_tag(
    context: template.Context,
    content: str,
    form: Form | None = None,
    to: str = "",
    action: str = "",
    **attributes: Any,
) -> SafeString:
    """`{% form form %}…{% endform %}` posts to this page, or `to` another that then comes back."""
    hidden = {"csrfmiddlewaretoken": context.get("csrf_token"), "action": action or (form and form.action)}
    hidden["back"] = attributes.pop("back", to and context["request"].get_full_path())
    attributes |= {"action": to, "enctype": form and form.is_multipart() and "multipart/form-data"}
    start = flatatt({name.replace("_", "-"): value for name, value in attributes.items() if value})
    return format_html('<form method="post"{}>{}{}{}</form>', start, _hidden(hidden), seen(form), content)


@register.simple_tag
def seen(form: Form | None) -> str:
    """`form` writes this itself. It is for several forms that are sent as one."""
    return _hidden({form.add_prefix("seen"): form.seen_when_opened or form.seen()}) if form else ""


@register.simple_tag(takes_context=True)
def press(
    context: template.Context,
    action: str,
    label: str,
    *,
    to: str = "",
    look: str = "",
    ask: str = "",
    **fields: Any,
) -> SafeString:
    """A button that posts `action` and `fields`. With `ask`, it asks first."""
    content = format_html('{}<button class="button {}">{}</button>', _hidden(fields), look, label)
    return form_tag(context, content, None, to, action, data_ask=ask, **{"class": "press"})


def _hidden(fields: dict[str, Any]) -> SafeString:
    given = ((name, value) for name, value in fields.items() if value)
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', given)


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


def _on_one_line(rendered: str) -> SafeString:
    """It is escaped already, but for the quotes of its own words."""
    return mark_safe(" ".join(rendered.split()).replace('"', "&quot;"))


@register.simple_block_tag(takes_context=True)
def titled(context: template.Context, content: str) -> SafeString:
    """A club's page has its title for chat programs too."""
    shared = '<meta property="og:title" content="{0}">' if hasattr(context.get("request"), "club") else ""
    return format_html("<title>{0} · Avinas Club</title>" + shared, _on_one_line(content))


@register.simple_block_tag
def summarised(content: str) -> str:
    tag = '<meta name="description" property="og:description" content="{}">'
    return format_html(tag, _on_one_line(content)) if content else ""
