"""Keep a copy of a site's published decisions in a JSON file."""

import argparse
import json
import sys
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def catch_up(mirror: dict[str, Any], get: Callable[[str], Any]) -> None:
    """Applies every change after the mirror's cursor. `get` fetches a path of the site and returns its JSON."""
    while True:
        epoch = mirror.get("epoch", "none")
        page = get(f"/api/v1/changes/?page_size=1000&cursor={mirror['cursor']}&epoch={epoch}")
        if page["epoch"] != epoch:
            # The site was restored from a backup, and this page is the first of its whole feed.
            mirror.update(epoch=page["epoch"], acordaos={})
        for change in page["results"]:
            if change["deleted"]:
                mirror["acordaos"].pop(change["uuid"], None)
            else:
                mirror["acordaos"][change["uuid"]] = change["acordao"]
        mirror["cursor"] = page["cursor"]
        if not page["next"]:
            return


def fetch(site: str, token: str, path: str) -> Any:
    request = Request(site.rstrip("/") + path, headers={"Authorization": f"Bearer {token}"})
    while True:
        try:
            with urlopen(request) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code != HTTPStatus.TOO_MANY_REQUESTS:
                sys.exit(f"{error}: {error.read(500).decode(errors='replace')}")
            time.sleep(int(error.headers["Retry-After"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site")
    parser.add_argument("token")
    parser.add_argument("file", type=Path)
    asked = parser.parse_args()

    mirror = json.loads(asked.file.read_text()) if asked.file.exists() else {"cursor": 0, "acordaos": {}}
    catch_up(mirror, lambda path: fetch(asked.site, asked.token, path))
    # Written aside and then renamed, so that an interruption leaves the last copy whole.
    draft = Path(f"{asked.file}.new")
    draft.write_text(json.dumps(mirror))
    draft.replace(asked.file)


if __name__ == "__main__":
    main()
