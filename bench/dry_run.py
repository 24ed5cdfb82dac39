"""A dry run for one document, in a store and in one ten times its size. Wall time of the whole command."""

import sys
import tempfile
from pathlib import Path

from bench.deployments import embedded, stopwatch, verdict
from tests.support.invented import write_repertoire

SMALL = 500


def cost(witnesses: int) -> float:
    with tempfile.TemporaryDirectory() as folder, embedded() as grantha:
        sources = write_repertoire(Path(folder, "documents"), witnesses)
        for name, paths in sources.items():
            grantha("import", "--source", name, *paths)
        page = next(path for paths in sources.values() for path in paths if path.suffix == ".html")
        times: list[float] = []
        for _ in range(3):
            with stopwatch(times):
                grantha("retract", "--document", page, "--dry-run")
        return min(times)


def main() -> int:
    small, large = cost(SMALL), cost(10 * SMALL)
    return int(not verdict(f"among {10 * SMALL:,} witnesses", large, f"among {SMALL:,}", small, 2))


if __name__ == "__main__":
    sys.exit(main())
