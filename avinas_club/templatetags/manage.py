"""Parts of the pages where a club is organised."""

from django import template

from avinas_club.web.setup.sections import sections_for

register = template.Library()
register.filter("sections", sections_for)
