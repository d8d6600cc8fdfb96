"""Parts of the pages where a club is organised."""

from django import template

from avinas_club.pages.organiser.setup.sections import sections_for
from common.addresses import trouble_with_cards

register = template.Library()
register.filter("sections", sections_for)
register.inclusion_tag("organiser/setup/parts/moved.html")(trouble_with_cards)
