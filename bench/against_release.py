"""Today's code beside the first release: an import of small pages, the store's size, a start, and the API.

Wall time, so run it on a quiet machine. It needs CORPUS, and this repository's history.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit
from uuid import uuid4

from bench.deployments import embedded, stopwatch, verdict
from grantha_runtime.storage.database import connect, scalar
from grantha_runtime.storage.postgres import Cluster
from tests.support.released import released_path

CLIENTS, SECONDS = 8, 5


def seconds(grantha: Any, *arguments: object, rounds: int = 1) -> float:
    times: list[float] = []
    for _ in range(rounds):
        with stopwatch(times):
            grantha(*arguments)
    return min(times)


def megabytes(grantha: Any) -> float:
    with Cluster(grantha.settings.home / "postgres").in_use() as url, connect(url) as db:
        return float(scalar(db, "SELECT pg_database_size(current_database())") / 1e6)


def milliseconds_each(port: int | None, paths: Sequence[str], *, is_new: bool = False) -> float:
    """The inverse of the requests served in a second. A new request is one that no one has made before."""

    def ask(client: int, deadline: float) -> int:
        connection, served = HTTPConnection("127.0.0.1", port), 0
        own = paths[client::CLIENTS] or paths
        for path in cycle(own):
            if time.perf_counter() > deadline and (is_new or served >= 2 * len(own)):
                break
            connection.request("GET", f"{path}&new={uuid4()}" if is_new else path)
            answer = connection.getresponse()
            assert answer.status == 200 and len(answer.read()) > 1000, path
            served += 1
        return served

    with ThreadPoolExecutor(CLIENTS) as pool:
        sum(pool.map(ask, range(CLIENTS), [time.perf_counter() + 1] * CLIENTS))  # to warm up
        start = time.perf_counter()
        served = sum(pool.map(ask, range(CLIENTS), [start + SECONDS] * CLIENTS))
    return 1000 * (time.perf_counter() - start) / served


def common_words(titles: Sequence[str]) -> list[str]:
    words = Counter(word for title in titles for word in title.lower().split() if len(word) > 3)
    return [word for word, _ in words.most_common(24)]


def of_the_api(grantha: Any) -> dict[str, float]:
    titles = sorted(each["title"] for each in grantha.export())
    lists = [f"/v1/krithis?offset={offset}" for offset in range(0, len(titles) - 50, 10)]
    with grantha.start("serve", "--port", "0", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            port = urlsplit(server.stdout.readline().decode()).port
            searches = [f"/v1/krithis?q={quote(title)}" for title in titles]
            broad = [f"/v1/krithis?q={quote(word)}" for word in common_words(titles)]
            asked = {"a public list": lists, "a search for a title": searches, "a search for a word": broad}
            return {
                f"{name}, {how}": milliseconds_each(port, paths, is_new=how == "new")
                for name, paths in asked.items()
                for how in ("new", "asked before")
            }
        finally:
            server.terminate()


def figures(corpus: Path, **variables: str) -> dict[str, float]:
    with embedded(**variables) as grantha:
        empty = megabytes(grantha)
        grantha("import", "--source", "guruguha.org", *corpus.glob("anthology/*.pdf"))
        found = of_the_api(grantha)
        found["extract"] = seconds(grantha, "extract", corpus / "karnatik") / 2  # on either side of it
        found["import"] = seconds(grantha, "import", "--source", "karnatik.com", corpus / "karnatik")
        found["extract"] += seconds(grantha, "extract", corpus / "karnatik") / 2
        grantha("import", "--source", "shivkumar.org", corpus / "shivkumar")
        return found | {
            "growth": megabytes(grantha) - empty,
            "--help": seconds(grantha, "--help", rounds=5),
            "command": seconds(grantha, "search", "vatapi", rounds=5),
        }


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        if not (os.environ.get("CORPUS") and (release := released_path(Path(folder)))):
            print("It needs CORPUS, and a clone with the release in its history.")
            return 2
        corpus = Path(os.environ["CORPUS"])
        new, old = figures(corpus), figures(corpus, PYTHONPATH=release)
    met = [
        verdict("importing karnatik.com", new["import"], "extracting it", new["extract"], 3),
        verdict("importing karnatik.com", new["import"], "the release", old["import"], 0.5),
        verdict("the database's growth", new["growth"], "the release", old["growth"], 0.33, "MB"),
        verdict("grantha --help", new["--help"], "the release", old["--help"], 0.5),
        verdict("grantha search", new["command"], "the release", old["command"], 0.5),
        *(verdict(name, new[name], "the release", old[name], 0.2, "ms") for name in new if ", " in name),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
