"""Every receiver is on loopback, and `only_loopback` sees that nothing else is looked up or dialled."""

import json
import socket
import threading
from datetime import timedelta

import pytest
import standardwebhooks
from django.utils import timezone

from players import delivering
from players.delivering import PAUSES, send_due
from players.models import Delivery, Webhook
from players.operations.webhooks import pause_after_restore
from players.tasks import sweep_deliveries
from tests.cast import Cast
from tests.following import Receiver
from tests.services import wait_for


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Gives the stub resolver's table, and the addresses that a connection was about to be made to."""
    names, dialled, connect = {}, [], socket.socket.connect

    def resolve(host, port, *args, **options):
        address = names[host].pop(0) if host in names else host
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return [(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (address, int(port or 0)))]

    def dial(line, place):
        dialled.append(place[0])
        if place[0] != "127.0.0.1":
            raise ConnectionRefusedError("a test dials only loopback")
        connect(line, place)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", dial)
    return names, dialled


@pytest.fixture
def cast(transactional_db, settings):
    settings.WEBHOOKS_PRIVATE = True
    cast = Cast()
    cast.sides  # noqa: B018
    return cast


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


def hook(cast, url, **fields):
    return cast.organiser.post(f"{cast.path}webhooks/", {"url": url, **fields})


def deliveries(cast, webhook):
    return cast.organiser.get(f"webhooks/{webhook['id']}/deliveries/")["results"]


def test_a_change_is_signed_and_sent_to_those_who_asked_for_its_type(cast, receiver, background):
    webhook = hook(cast, receiver.url, types=["match.finished"])
    cast.add_players("Zita"), Cast("other").match(result={"winner": "a"})
    cast.match(result={"winner": "a"})
    wait_for(lambda: deliveries(cast, webhook)[0]["status"] == "delivered")
    [(path, headers, body)], [delivery] = receiver.got, deliveries(cast, webhook)
    [change] = cast.viewer.get(f"{cast.path}changes/?after=0&type=match.finished")["results"]
    message = standardwebhooks.Webhook(webhook["secret"]).verify(body, headers)
    assert message == {"type": "match.finished", "timestamp": change["at"], "data": change}
    assert (path, headers["webhook-id"], delivery["number"]) == ("/hook", delivery["id"], change["number"])
    elsewhere = [f"webhooks/{webhook['id']}/", f"{cast.path}webhooks/", f"{cast.path}export/"]
    texts = [b"".join(cast.organiser.request("GET", path)).decode() for path in elsewhere]
    assert [(webhook["secret"] in text, receiver.url in text) for text in texts] == [
        *((False, True), (False, True), (False, False))
    ]


@pytest.mark.parametrize("status", [500, 307])
def test_it_is_tried_for_a_day_under_one_id_and_then_switched_off_with_a_notice(cast, receiver, status):
    receiver.status, webhook, pauses = status, hook(cast, receiver.url), []
    cast.add_players("Zita")
    while Delivery.objects.exclude(due_at=None).update(due_at=(began := timezone.now())):
        send_due(webhook["id"])
        pauses += [due - began for due in Delivery.objects.values_list("due_at", flat=True) if due]
    assert (PAUSES[0] < 5, sorted(PAUSES), sum(pauses, timedelta()) > timedelta(days=1)) == (
        True,
        PAUSES,
        True,
    )
    assert len({(path, headers["webhook-id"], body) for path, headers, body in receiver.got}) == 1
    [delivery] = deliveries(cast, webhook)
    assert (delivery["status"], delivery["problem"], delivery["tries"]) == (
        "failed",
        "not_taken",
        len(PAUSES) + 1,
    )
    assert cast.organiser.get(f"webhooks/{webhook['id']}/")["paused"] == "unanswered"
    assert "took nothing for a whole day" in cast.browser().get("/c/club/manage/").text

    cast.add_players("Rimas")
    again = f"deliveries/{delivery['id']}/resend/"
    assert cast.organiser.refused("POST", again)[:2] == (409, "webhook_paused")
    receiver.status = 200
    assert cast.organiser.patch(f"webhooks/{webhook['id']}/", {"active": True})["active"]
    cast.organiser.post(again, status=200)
    send_due(webhook["id"])
    assert [(row["id"], row["status"]) for row in deliveries(cast, webhook)] == [
        (delivery["id"], "delivered")
    ]


def test_one_message_that_is_never_taken_neither_holds_up_the_rest_nor_switches_it_off(cast, receiver):
    receiver.status = lambda: 500 if b"webhook.test" in receiver.got[-1][2] else 200
    webhook = hook(cast, receiver.url)
    cast.organiser.post(f"webhooks/{webhook['id']}/test/", status=200)
    cast.add_players("Zita")
    send_due(webhook["id"])
    Delivery.objects.filter(number=None).update(tries=len(PAUSES), due_at=timezone.now())
    send_due(webhook["id"])
    assert ([row["status"] for row in deliveries(cast, webhook)], Webhook.objects.get().active) == (
        *(["delivered", "failed"], True),
    )


def test_slow_receivers_delay_nobody_else(cast, receiver, background, monkeypatch):
    monkeypatch.setattr(delivering, "TIMEOUT", 120)
    release = threading.Event()
    with Receiver(lambda: release.wait(120) and 200) as slow:
        for url in [*[slow.url] * 9, receiver.url]:
            hook(cast, url)
        assert cast.organiser.refused("POST", f"{cast.path}webhooks/", {"url": slow.url})[:2] == (
            409,
            "too_many_webhooks",
        )
        cast.add_players("Zita", "Rimas", "Ieva")
        wait_for(lambda: sweep_deliveries() or (len(receiver.got), len(slow.got)) == (3, 9))
        release.set()
        wait_for(
            lambda: sweep_deliveries() or not (Delivery.objects.exclude(due_at=None) or delivering._sending)
        )
    numbers = [json.loads(body)["data"]["number"] for *_, body in receiver.got]
    assert numbers == sorted(numbers)


def test_a_restore_pauses_it(cast, receiver):
    webhook = hook(cast, receiver.url)
    cast.add_players("Zita")
    pause_after_restore()
    send_due(webhook["id"])
    assert (receiver.got, cast.organiser.get(f"webhooks/{webhook['id']}/")["paused"]) == ([], "restored")


@pytest.mark.parametrize(
    "address", ["127.0.0.1", "10.1.2.3", "169.254.7.7", "100.64.0.1", "::1", "::ffff:127.0.0.1"]
)
def test_a_name_that_leads_to_a_private_address_is_never_dialled(
    cast, receiver, settings, only_loopback, address
):
    settings.WEBHOOKS_PRIVATE, (names, dialled) = False, only_loopback
    names["bot.example"] = [address]
    webhook = hook(cast, receiver.url.replace("127.0.0.1", "bot.example"))
    cast.add_players("Zita")
    send_due(webhook["id"])
    assert (dialled, receiver.got, deliveries(cast, webhook)[0]["problem"]) == ([], [], "not_public")


def test_the_address_that_was_checked_is_the_one_dialled(
    cast, receiver, settings, only_loopback, monkeypatch
):
    """The receiver's own address stands in for a public one. Asked again, the name would lead elsewhere."""
    monkeypatch.setattr("ipaddress.IPv4Address.is_private", property(lambda ip: str(ip) != "127.0.0.1"))
    monkeypatch.setenv("http_proxy", "http://127.0.0.3:9")
    settings.WEBHOOKS_PRIVATE, (names, dialled) = False, only_loopback
    names["bot.example"] = ["127.0.0.1", "127.0.0.2"]
    webhook = hook(cast, receiver.url.replace("127.0.0.1", "bot.example"))
    cast.add_players("Zita")
    send_due(webhook["id"])
    assert (dialled, receiver.got[0][1]["Host"]) == (["127.0.0.1"], f"bot.example:{receiver.server_port}")


@pytest.mark.parametrize(
    ("url", "code"),
    [
        *(
            (url, "invalid")
            for url in ("bot.example", "ftp://bot.example/", "https://", "https://a b.example/")
        ),
        *((f"http://{host}/", "not_public") for host in ("localhost:9000", "127.0.0.1", "[::1]", "bot")),
    ],
)
def test_an_address_that_cannot_work_is_refused_at_once(db, url, code):
    cast = Cast()
    assert cast.organiser.refused("POST", f"{cast.path}webhooks/", {"url": url}) == (400, code, "url")
