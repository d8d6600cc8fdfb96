from django.urls import include, path

urlpatterns = [
    path("", include(f"avinas_club.pages.{audience}.urls")) for audience in ("table", "public", "organiser")
]
