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
FINISHED_MARKER = "installed"


def program(name: str) -> Path:
    """The path of a program such as `pg_dump`. The first call on a machine installs them all."""
    cache = _cache_folder()
    prefix = cache / PREFIX_NAME
    if not (prefix / FINISHED_MARKER).exists():
        _install_once(cache, prefix)
    return prefix / "bin" / name


def _cache_folder() -> Path:
    if chosen := os.environ.get("VERBETACAO_CACHE"):
        return Path(chosen)
    if os.geteuid() == 0:
        # Root's servers run as `nobody`, who cannot enter root's own cache.
        return Path("/var/cache/verbetacao")
    return Path(platformdirs.user_cache_dir("verbetacao"))


def _install_once(cache: Path, prefix: Path) -> None:
    usual_umask = os.umask(0o022)  # so that the servers' account can run what is installed
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "install.lock"):
            if (prefix / FINISHED_MARKER).exists():
                return  # another process held the lock first
            print(f"Installing PostgreSQL and Redis into {cache} (once, about 55 MB)...", file=sys.stderr)
            asyncio.run(_download_and_install(cache, prefix))
            (prefix / FINISHED_MARKER).touch()
    finally:
        os.umask(usual_umask)


async def _download_and_install(cache: Path, prefix: Path) -> None:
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
