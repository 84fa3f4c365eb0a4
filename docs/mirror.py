"""Keep a copy of a site's published decisions in a JSON file."""

import argparse
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def catch_up(mirror: dict[str, Any], get: Callable[[str], Any]) -> None:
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


def main(site: str, token: str, name: str) -> None:
    def get(path: str) -> Any:
        try:
            return json.load(urlopen(Request(site.rstrip("/") + path, headers={"Authorization": f"Bearer {token}"})))
        except HTTPError as error:
            if error.code != 429:
                sys.exit(f"{error}: {error.read(500).decode(errors='replace')}")
            time.sleep(int(error.headers["Retry-After"]))
            return get(path)

    file = Path(name)
    draft = Path(f"{name}.new")
    mirror = json.loads(file.read_text()) if file.exists() else {"cursor": 0, "acordaos": {}}
    catch_up(mirror, get)
    draft.write_text(json.dumps(mirror))
    draft.replace(file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("site", "token", "file"):
        parser.add_argument(argument)
    main(*vars(parser.parse_args()).values())
