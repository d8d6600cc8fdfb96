"""What the rate limits cost a request: the middleware alone, on and off, around a view that does nothing."""

import os
import tempfile
import time
from functools import partial
from timeit import repeat

import django

CALLS = 20_000


def main() -> None:
    from django.http import HttpResponse
    from django.test import RequestFactory

    from avinas_club.server.limits import LimitsMiddleware
    from common.rates import Rate

    response = HttpResponse()
    middleware = LimitsMiddleware(lambda request: response)
    # A refusal takes another path, so these never fill.
    middleware.holders = middleware.reads = Rate(1, 100 * CALLS)
    for label, headers in (("With a key", {"Authorization": "Bearer avk_" + "x" * 44}), ("Anonymous", {})):
        call = partial(middleware, RequestFactory().get("/api/v1/me/", headers=headers))
        micros = {}
        for middleware.throttle in (False, True):
            best = min(repeat(call, timer=time.process_time, number=CALLS, repeat=5))
            micros[middleware.throttle] = best / CALLS * 1e6
        print(f"{label}: {micros[True]:.1f} µs of CPU with limits on, {micros[False]:.1f} µs with them off")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(AVINAS_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="avinas_club.settings")
        django.setup()
        main()
