"""A class for each format, which alone knows how it draws, when it is over, and its final places.

A new format is one more file here, with a subclass of `base.Format`.
"""

from importlib import import_module
from pkgutil import iter_modules


def load() -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
