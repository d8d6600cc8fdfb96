"""The organiser's pages for importing, exporting, merging and erasing."""
