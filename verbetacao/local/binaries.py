"""PostgreSQL and Redis from conda-forge, installed into a cache on first use."""

import asyncio
import os
import sys
from pathlib import Path

import platformdirs
from filelock import FileLock

from verbetacao.core.errors import UserError

# A data folder opens only under the major version that made it.
PACKAGES = ["postgresql 18.*", "redis-server 8.*"]
PREFIX_NAME = "postgresql18-redis8"


def program(name: str) -> Path:
    # Root's servers run as `nobody`, who cannot enter root's own cache.
    default = "/var/cache/verbetacao" if os.geteuid() == 0 else platformdirs.user_cache_dir("verbetacao")
    cache = Path(os.environ.get("VERBETACAO_CACHE") or default)
    prefix = cache / PREFIX_NAME
    finished = prefix / "installed"
    if not finished.exists():
        umask = os.umask(0o022)
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / "install.lock"):
                if not finished.exists():
                    print(f"Installing PostgreSQL and Redis into {cache} (once, about 55 MB)...", file=sys.stderr)
                    asyncio.run(_install(cache, prefix))
                    finished.touch()
        finally:
            os.umask(umask)
    return prefix / "bin" / name


async def _install(cache: Path, prefix: Path) -> None:
    import rattler

    try:
        records = await rattler.solve(
            ["conda-forge"],
            PACKAGES,
            gateway=rattler.Gateway(cache_dir=cache / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=sys.stderr.isatty())
    except Exception as error:  # rattler's errors have no common base
        raise UserError(
            f"PostgreSQL and Redis could not be downloaded ({str(error).splitlines()[0]}). "
            "Check the network, or set DATABASE_URL and REDIS_URL to servers of your own."
        ) from error
