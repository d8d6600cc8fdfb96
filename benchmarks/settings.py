"""The real settings, with the yardsticks added."""

from avinas_club import settings
from avinas_club.settings import *  # noqa: F403

INSTALLED_APPS = [*settings.INSTALLED_APPS, "rest_framework.authtoken", "benchmarks.stock"]
ROOT_URLCONF = "benchmarks.stock.urls"
