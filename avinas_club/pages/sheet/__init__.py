"""The score sheet on a page: its picture and its words."""
