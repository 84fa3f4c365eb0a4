"""Files that admins upload, kept until their import can no longer be wanted again."""

import shutil
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from uuid import UUID, uuid4

from django import forms
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

KEPT_FOR = timedelta(days=7)
LONGEST_NAME = 100


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"))


@dataclass(frozen=True)
class FileArguments:
    """Of a job that reads a file: a path on this machine from a command, or an upload's name from a page."""

    path: str = ""
    upload: str = ""

    @property
    def has_file(self) -> bool:
        return bool(self.path or self.upload)

    @property
    def file(self) -> Path:
        return Path(default_storage.path(self.upload) if self.upload else self.path)


def store(file: "UploadedFile[bytes]") -> UUID:
    """Stores the file, and returns the key by which `stored_name` finds it. Old uploads are deleted meanwhile."""
    _delete_old()
    key = uuid4()
    default_storage.save(f"uploads/{key}/{_safe_name(file.name or '')}", file)
    return key


def _safe_name(name: str) -> str:
    # Django refuses a name in which no character is valid, so one is put before it and taken off again.
    valid = default_storage.get_valid_name(f"_{name}")[1:]
    return valid[-LONGEST_NAME:].lstrip(".") or "file"


def stored_name(key: UUID) -> str:
    """The upload's name in the storage, which is what `FileArguments.upload` holds."""
    folder = f"uploads/{key}"
    if not default_storage.exists(folder):
        raise Http404
    _folders, files = default_storage.listdir(folder)
    return f"{folder}/{files[0]}"


def _delete_old() -> None:
    if not default_storage.exists("uploads"):
        return
    keys, _files = default_storage.listdir("uploads")
    oldest_kept = timezone.now() - KEPT_FOR
    for key in keys:
        folder = f"uploads/{key}"
        if default_storage.get_modified_time(folder) < oldest_kept:
            shutil.rmtree(default_storage.path(folder), ignore_errors=True)
