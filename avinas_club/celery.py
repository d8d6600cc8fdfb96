from celery import Celery, signals

app = Celery("avinas_club")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Threads other than the one that made the app must find it too.
app.set_default()


@signals.setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """With a receiver here, Celery adds no handlers of its own, whose lines would not be redacted."""
