"""Editors who work over HTTP on a site in real processes, as the screen does."""

import json
import time
from datetime import UTC, datetime
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlencode
from uuid import uuid4

CSRF_TOKEN = "a" * 32  # any will do, so long as the cookie and the header agree
SIGN_IN = """
import json
from django.conf import settings
from django.test import Client
from verbetacao.accounts.models import Role, User
cookies = []
for number in range({count}):
    client = Client()
    user, _created = User.objects.get_or_create(username=f"editor{{number}}", role=Role.ADMIN)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    session = client.cookies[settings.SESSION_COOKIE_NAME]
    cookies.append(f"{{session.key}}={{session.value}}; {{settings.CSRF_COOKIE_NAME}}={csrf_token}")
print(json.dumps(cookies))
"""


class RefusedError(Exception):
    pass


class Editor:
    def __init__(self, port, cookie):
        self.cookie = cookie
        self.web = HTTPConnection("127.0.0.1", port, timeout=120)
        self.place = {"query": "", "since": datetime.now(UTC).isoformat(), "skipped": []}
        self.acknowledged = {}  # uuid: the header's labels

    @classmethod
    def several(cls, site, count):
        printed = site.python(SIGN_IN.format(count=count, csrf_token=CSRF_TOKEN))
        return [cls(site.port, cookie) for cookie in json.loads(printed)]

    def request(self, path, body=None):
        """A GET, or a POST of the body as JSON."""
        if body is None:
            return self._send("GET", path, None, {})
        as_json = {"Accept": "application/json", "Content-Type": "application/json"}
        return self._send("POST", path, json.dumps(body).encode(), as_json)

    def submit(self, path, **fields):
        """A POST of a form."""
        return self._send("POST", path, urlencode(fields), {"Content-Type": "application/x-www-form-urlencoded"})

    def _send(self, method, path, body, headers):
        try:
            self.web.request(method, path, body, {"Cookie": self.cookie, "X-CSRFToken": CSRF_TOKEN} | headers)
            response = self.web.getresponse()
            content = response.read()
        except (OSError, HTTPException) as error:
            self.web.close()
            raise RefusedError(repr(error)) from error
        if response.status >= 400:
            raise RefusedError(f"{response.status} {path}")
        return content

    def call(self, name, **body):
        return json.loads(self.request(f"/review/calls/{name}/", body))

    def next(self):
        return self.call("move", place=self.place).get("card")

    def approve(self, card, patience=0):
        """Returns the next card. For `patience` seconds, a refused submission is sent again, as a person would."""
        header = card["header"] or [{"label": "Sem proposta"}]
        from_card = {name: card[name] for name in ("version", "proposed", "model")}
        submission = {"id": str(uuid4()), "header": header} | from_card
        deadline = time.monotonic() + patience
        while True:
            try:
                answer = self.call("approve", uuid=card["uuid"], submission=submission, place=self.place)
                self.acknowledged[card["uuid"]] = list(dict.fromkeys(entry["label"] for entry in header))
                return answer.get("card")
            except RefusedError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.3)
