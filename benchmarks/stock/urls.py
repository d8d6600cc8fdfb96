from django.http import HttpRequest, JsonResponse
from django.urls import include, path
from rest_framework import generics, serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.parsers import JSONParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.renderers import JSONRenderer

from benchmarks.stock.models import StockHand, StockStanding


def bare(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"ok": True})


class HandSerializer(serializers.ModelSerializer[StockHand]):
    class Meta:
        model = StockHand
        fields = ["id", "match", "kind", "declarer", "sevens", "won", "entered_at"]


class CreateHand(generics.CreateAPIView[StockHand]):
    serializer_class = HandSerializer
    authentication_classes = [TokenAuthentication]
    permission_classes = [IsAuthenticated]
    parser_classes = [JSONParser]
    renderer_classes = [JSONRenderer]


class StandingSerializer(serializers.ModelSerializer[StockStanding]):
    class Meta:
        model = StockStanding
        fields = [field.name for field in StockStanding._meta.fields]


class ListStandings(generics.ListAPIView[StockStanding]):
    serializer_class = StandingSerializer
    queryset = StockStanding.objects.order_by("rank")
    authentication_classes = []
    renderer_classes = [JSONRenderer]


# First in the list and under /api/, so that they pay for neither our routes nor our pages' middleware.
urlpatterns = [
    path("api/stock/bare/", bare),
    path("api/stock/hands/", CreateHand.as_view()),
    path("api/stock/standings/", ListStandings.as_view()),
    path("", include("avinas_club.urls")),
]
