"""At 25,000 witnesses the dashboard, the queue and a search may be at most 3 times slower than at 2,500.

The dashboard must also take under 2 s. Each time is the median of whole pages over HTTP, by turns.
"""

import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median

import httpx

from bench.deployments import embedded, stopwatch, verdict
from tests.support.invented import works, write_repertoire

SMALL = int(os.environ.get("WITNESSES", "2500"))
TURNS, DASHBOARD_SECONDS = 30, 2


@contextmanager
def desk_of(witnesses: int) -> Iterator[httpx.Client]:
    with tempfile.TemporaryDirectory() as folder, embedded() as grantha:
        for source, paths in write_repertoire(Path(folder, "documents"), witnesses, as_pages=False).items():
            print(grantha("import", "--source", source, *paths).stdout, end="", flush=True)
        with grantha.start("serve", "--port", "0", stdout=subprocess.PIPE, text=True) as server:
            try:
                url, token = server.stdout.readline().strip().split("/sign-in?token=")
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
                    yield client
            finally:
                server.terminate()


def main() -> int:
    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    with desk_of(SMALL) as small, desk_of(10 * SMALL) as large:
        for work in islice(works(), TURNS):
            words = " ".join(work.lines[-1].split()[:3])
            pages = {
                "dashboard": "/",
                "queue": "/queue",
                "search": str(httpx.URL("/krithis", params={"q": words})),
            }
            for name, url in pages.items():
                for size, desk in enumerate((small, large)):
                    with stopwatch(times[name, size]):
                        page = desk.get(url).raise_for_status()
                    assert name != "search" or work.title in page.text, words
    ms = {key: 1000 * median(each) for key, each in times.items()}
    met = [
        verdict(f"{name} at {10 * SMALL:,}", ms[name, 1], f"at {SMALL:,}", ms[name, 0], 3, "ms")
        for name in pages
    ]
    return int(not all(met) or ms["dashboard", 1] >= 1000 * DASHBOARD_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
