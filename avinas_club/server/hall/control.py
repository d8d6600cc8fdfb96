"""The control page. It is the owner's; the launcher's secret only opens the way to the owner's account."""

import os
import sqlite3
import threading
from pathlib import Path
from typing import IO, Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.views import redirect_to_login
from django.contrib.messages.storage import default_storage
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from tzlocal import get_localzone

from avinas_club.pages.addresses import Address
from avinas_club.pages.forms import Form, out_of_date, sent, sent_id, show
from avinas_club.server import lan
from avinas_club.server.backups.archive import BackupError
from avinas_club.server.backups.restoring import restore_backup
from avinas_club.server.backups.saving import backups_folder
from avinas_club.server.hall import keeping
from avinas_club.server.hall.notes import AWAKE, Note
from avinas_club.server.hall.phones import phones, wifi_name
from common.addresses import HALL_SECRET, in_a_hall, own_addresses, trouble_with_cards
from common.refusals import Invalid
from players.models import Link, User
from players.operations.links import link_path, owner_link, password_link

COOKIE = "hall"
_restoring = threading.Lock()


class FolderForm(Form):
    action = "copy"
    folder = forms.CharField(label=gettext_lazy("Or another folder, by its whole name"), max_length=500)


class UploadForm(Form):
    action = "upload"
    file = forms.FileField(
        label=gettext_lazy("A backup from elsewhere"), widget=forms.FileInput({"accept": ".zip"})
    )


@never_cache
def control_page(request: HttpRequest) -> HttpResponseBase:
    if not in_a_hall():
        raise Http404
    if "key" in request.GET:
        # Out of the address bar, which may be on a projector.
        moved = redirect("hall")
        if _is_the_secret(request.GET["key"]):
            moved.set_cookie(COOKIE, request.GET["key"], path=reverse("hall"), httponly=True, samesite="Lax")
        return moved
    try:
        return _for_the_owner(request) if request.user.is_superuser else _way_in(request)
    except Invalid as refusal:
        messages.error(request, refusal.detail)
    except (OSError, BackupError, DatabaseError, sqlite3.Error) as error:
        if request.method != "POST":
            raise
        reason = getattr(error, "strerror", None) or error
        messages.error(request, gettext("That could not be done: %(reason)s") % {"reason": reason})
    return redirect("hall")


def _is_the_secret(text: str) -> bool:
    return constant_time_compare(text, os.environ[HALL_SECRET])


def _way_in(request: HttpRequest) -> HttpResponse:
    if not _is_the_secret(request.COOKIES.get(COOKIE, "")):
        if request.user.is_authenticated:
            raise PermissionDenied
        return redirect_to_login(request.path)
    owners = User.objects.filter(is_superuser=True, is_active=True).order_by("username")
    if "HTTP_X_LIVE" in request.META:
        raise PermissionDenied
    if not owners:
        return _by_way_of(owner_link())
    if sent(request, "forgot") and (owner := owners.filter(pk=sent_id(request, "owner")).first()):
        return _by_way_of(password_link(owner))
    return show(request, "hall/way_in.html", owners=owners)


def _by_way_of(link: Link) -> HttpResponse:
    return redirect(f"{link_path(link)}?next={reverse('hall')}")


def _for_the_owner(request: HttpRequest) -> HttpResponseBase:
    folder, upload = FolderForm(request), UploadForm(request)
    if name := request.GET.get("download"):
        return FileResponse(_backup_named(name).open("rb"), as_attachment=True)
    if sent(request, "stop"):
        Note.STOP.path.touch()
        return render(request, "hall/stopped.html")
    if sent(request, "back-up"):
        keeping.back_up()
        keeping.copy_out()
        messages.success(request, gettext("The backup is made."))
    elif sent(request, "restore"):
        with _backup_named(request.POST.get("name", "")).open("rb") as file:
            _restore(request, file)
    elif upload.is_valid():
        _restore(request, upload.cleaned_data["file"])
    elif folder.is_valid() and _is_a_folder(folder):
        keeping.copy_to(Path(folder.cleaned_data["folder"]))
    elif sent(request, "no-copies"):
        Note.COPIES.clear()
    elif sent(request, "address"):
        if (address := request.POST.get("address", "")) not in own_addresses():
            raise out_of_date()
        lan.follow_address(chosen=address)
    else:
        # A message is shown once, on a page that a person opened.
        quiet = {"messages": ()} if "HTTP_X_LIVE" in request.META else {}
        return show(request, "hall/control.html", folder=folder, upload=upload, **_state(request), **quiet)
    return redirect("hall")


def _is_a_folder(form: FolderForm) -> bool:
    path = Path(form.cleaned_data["folder"])
    if not (path.is_absolute() and path.is_dir()):
        form.add_error("folder", gettext("There is no such folder on this computer."))
    return not form.errors


def _backup_named(name: str) -> Path:
    for backup in keeping.backups_in(backups_folder()):
        if backup.path.name == name:
            return backup.path
    raise out_of_date()


def _restore(request: HttpRequest, file: IO[bytes]) -> None:
    """Sessions are replaced with the rest, so the owner is signed in anew if the backup knows them."""
    owner = str(request.user.pk)
    if not _restoring.acquire(blocking=False):
        raise out_of_date()
    try:
        restore_backup(file, replace=True, say=lambda line: None)
        logout(request)
    finally:
        _restoring.release()
    if user := User.objects.filter(pk=owner, is_superuser=True, is_active=True).first():
        login(request, user)
    # The present one would sign its cookie with the key that may just have been replaced.
    request._messages = default_storage(request)  # type: ignore[attr-defined]
    messages.success(request, gettext("The backup is restored. What it replaced is among the backups."))


def _state(request: HttpRequest) -> dict[str, Any]:
    backups, copies = keeping.backups_in(backups_folder()), keeping.copies_folder()
    address = Address.of(request, reverse("front"))
    return {
        "live_tag": "",
        "address": address,
        "typed": address.url.removeprefix("http://").rstrip("/"),
        "others": lan.other_addresses(),
        "wifi": wifi_name(),
        "phones": phones,
        "awake": os.environ.get(AWAKE),
        "zone": get_localzone(),
        "memberships": request.user.memberships.select_related("club"),  # type: ignore[union-attr]
        "backups": backups,
        "backup_failed": Note.BACKUP_FAILED.path.exists(),
        "kept": {"days": keeping.KEPT_DAYS, "least": keeping.KEPT_AT_LEAST},
        "chosen": Note.COPIES.read(),
        "copies": copies,
        "copied": copies and (not backups or (copies / backups[0].path.name).exists()),
        "sticks": keeping.sticks(),
        "data_folder": settings.DATA_DIR,
        **trouble_with_cards(),
    }
