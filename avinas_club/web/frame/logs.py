"""Keeps keys out of the logs. Django names the path of every request that fails, and a path may hold one."""

import logging
import re

KEY = re.compile(r"\b(av[klmt]_)[\w-]+")


class KeylessFormatter(logging.Formatter):
    """A formatter rather than a filter, so that tracebacks are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        return KEY.sub(r"\1…", super().format(record))
