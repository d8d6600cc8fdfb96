from celery import Celery

app = Celery("avinas_club")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Threads other than the one that made the app must find it too.
app.set_default()
