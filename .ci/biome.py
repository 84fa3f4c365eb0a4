"""Run Biome, the formatter of JavaScript and CSS, with the given arguments. Its settings are in biome.json.

It is a single program that needs no Node, and is installed from conda-forge into a cache on first use.
"""

import asyncio
import os
import sys
from pathlib import Path

import platformdirs
import rattler

VERSION = "2.4.10"
CACHE = platformdirs.user_cache_path("verbetacao")


async def install(prefix: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        [f"biome =={VERSION}"],
        gateway=rattler.Gateway(cache_dir=CACHE / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=CACHE / "packages", show_progress=False)


def main() -> None:
    prefix = CACHE / f"biome-{VERSION}"
    finished = prefix / "installed"
    if not finished.exists():
        print(f"Installing Biome into {prefix} (once)...", file=sys.stderr)
        asyncio.run(install(prefix))
        finished.touch()
    program = prefix / "bin" / "biome"
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
