"""The score sheet on a page: its drawing and its words."""
