"""The site's own settings, pointed at a throwaway folder and never at anyone's servers."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name in ("DATABASE_URL", "REDIS_URL", "SECRET_KEY") or (
        name.startswith("VERBETACAO_") and name != "VERBETACAO_CACHE"
    ):
        del os.environ[name]
os.environ["VERBETACAO_HOME"] = tempfile.mkdtemp(prefix="verbetacao-tests-")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running
atexit.register(shutil.rmtree, os.environ["VERBETACAO_HOME"], ignore_errors=True)

from verbetacao.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405
