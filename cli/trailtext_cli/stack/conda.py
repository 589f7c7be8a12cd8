"""`python -m trailtext_cli.stack.conda PREFIX PACKAGE...` installs from conda-forge.

Progress goes to stderr, and the cause of a failure to stdout.
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rattler import Gateway, VirtualPackage, install, solve


async def install_packages(prefix: Path, packages: list[str]) -> None:
    # Beside the prefix, so that files are hard-linked into it rather than copied.
    with TemporaryDirectory(dir=prefix.parent, ignore_cleanup_errors=True) as downloads:
        print("  reading the package index", file=sys.stderr)
        records = await solve(
            ["conda-forge"],
            packages,
            gateway=Gateway(cache_dir=Path(downloads, "index")),
            virtual_packages=VirtualPackage.detect(),
        )
        megabytes = sum(record.size or 0 for record in records) / 1e6
        print(f"  downloading {len(records)} packages, {megabytes:.0f} MB", file=sys.stderr)
        await install(
            records, prefix, cache_dir=Path(downloads, "pkgs"), show_progress=sys.stderr.isatty()
        )


if __name__ == "__main__":
    try:
        asyncio.run(install_packages(Path(sys.argv[1]), sys.argv[2:]))
    except Exception as error:  # rattler's errors share no root
        print(" ".join(str(error).split())[:200])
        sys.exit(1)
