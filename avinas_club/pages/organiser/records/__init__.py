"""The organiser's pages for importing, exporting, merging and erasing."""

from avinas_club.pages.organiser.records import exports, imports, people

urlpatterns = [*imports.urlpatterns, *exports.urlpatterns, *people.urlpatterns]
