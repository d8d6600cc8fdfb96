"""Parts of the pages where a club is organised."""

from django import template

from avinas_club.pages.organiser.night.board import ruling_choices, scoring_link, silence
from avinas_club.pages.organiser.night.history import ruling_text
from avinas_club.pages.organiser.setup.hub import sections_for
from avinas_club.pages.results import result_seen
from common.addresses import in_a_hall, trouble_with_cards

register = template.Library()
register.filter("sections", sections_for)
for each in (silence, ruling_choices, ruling_text, result_seen, scoring_link):
    register.filter(each.__name__, each)
register.inclusion_tag("organiser/setup/parts/moved.html")(trouble_with_cards)
register.simple_tag(in_a_hall)
