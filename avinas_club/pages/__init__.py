"""The pages, a module or package per subject."""
