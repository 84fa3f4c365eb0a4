"""Files that admins upload, kept until their import can no longer be wanted again."""

import shutil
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


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"))


def keep(file: "UploadedFile[bytes]") -> UUID:
    _prune()
    key = uuid4()
    default_storage.save(
        f"uploads/{key}/{default_storage.get_valid_name(f'_{file.name}')[1:][-100:].lstrip('.') or 'file'}", file
    )
    return key


def name_of(key: UUID) -> str:
    folder = f"uploads/{key}"
    if not default_storage.exists(folder):
        raise Http404
    return f"{folder}/{default_storage.listdir(folder)[1][0]}"


def source_path(path: str, upload: str) -> Path:
    """A job's file: a path on this machine, or the name of an upload."""
    return Path(default_storage.path(upload) if upload else path)


def _prune() -> None:
    for key in default_storage.listdir("uploads")[0] if default_storage.exists("uploads") else []:
        if default_storage.get_modified_time(f"uploads/{key}") < timezone.now() - KEPT_FOR:
            shutil.rmtree(default_storage.path(f"uploads/{key}"), ignore_errors=True)
