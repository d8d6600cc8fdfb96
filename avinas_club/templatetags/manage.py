"""Parts of the pages where a club is organised."""

from django import template

from avinas_club.serving.lan import trouble_with_cards
from avinas_club.web.setup.sections import sections_for

register = template.Library()
register.filter("sections", sections_for)
register.inclusion_tag("manage/parts/moved.html")(trouble_with_cards)
