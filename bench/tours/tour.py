"""One store to use, something of each kind in it to act on, and how long each step took."""

import random
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from bench.deployments import client_of
from grantha_application.deployment import Deployment
from grantha_carnatic.names.reference import reference_of
from grantha_catalogue.queries.catalogue import Krithi
from grantha_catalogue.queries.deciding import words
from grantha_catalogue.queries.listing import listed
from grantha_catalogue.queries.names import waiting_names
from grantha_runtime.store.waiting import wait_until_done
from tests.support.invented import BOOK_SOURCE, PAGE_SOURCE, Work, works, write_page

_PARTICULAR = re.compile(r"[0-9a-f]{8}[0-9a-f-]*|/\S*/scratch/|127\.0\.0\.1:\d+")


def repertoire(seed: int = 0) -> Iterator[Work]:
    """As in the corpus, a few names have most of the works, and a few works have a raga that no one knows."""
    chance = random.Random(seed + 1)
    known = {
        kind: sorted(each.name for each in reference_of().entities(kind))
        for kind in ("composer", "raga", "tala")
    }
    for work in works(seed):
        names = {kind: every[int(len(every) * chance.random() ** 3)] for kind, every in known.items()}
        if chance.random() < 0.03:
            names["raga"] = work.lines[-1].split()[0] + "priya"
        yield Work(
            work.title, (*(f"{kind.title()}: {name}" for kind, name in names.items()), *work.lines[3:])
        )


class Step(NamedTuple):
    name: str
    seconds: float


class Tour:
    def __init__(self, deployed: Deployment, grantha: Any, scratch: Path) -> None:
        self.deployed, self.grantha, self.scratch = deployed, grantha, scratch
        self.steps: list[Step] = []
        self.client: httpx.Client
        self._used, self._new_works = set[str](), repertoire(7)

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.steps.append(Step(_PARTICULAR.sub("…", name)[:100], time.perf_counter() - start))

    def run(self, words: str, *more: object, code: int | tuple[int, ...] = 0) -> str:
        """A whole command. Gives all that it printed."""
        with self.timed(" ".join(["grantha", words, *map(str, more)])):
            done = self.grantha(*words.split(), *more, code=code)
        return str(done.stdout + done.stderr)

    @contextmanager
    def serving(self, command: str) -> Iterator[None]:
        """`serve` or `site`, which is timed until it says where it listens."""
        with ExitStack() as stack:
            with self.timed(f"grantha {command}"):
                self.client = stack.enter_context(client_of(self.grantha, command))
            yield

    def get(self, *addresses: str) -> Any:
        """The least of three times, since a page's first use loads its code. Gives the last answer."""
        for address in addresses:
            answers = [self._ask("GET", address) for _ in range(3)]
            self.steps[-3:] = [min(self.steps[-3:], key=lambda step: step.seconds)]
        return answers[-1]

    def post(self, address: str, **body: Any) -> Any:
        """Timed until the services have done what it asks."""
        return self._ask("POST", address, json=body)

    def send(self, address: str, **request: Any) -> Any:
        return self._ask("POST", address, **request)

    def _ask(self, method: str, address: str, **request: Any) -> Any:
        with self.timed(f"{method} {address}"):
            answer = self.client.request(method, address, **request)
            assert not answer.is_error, f"{method} {address}: {answer.text[-600:]}"
            said = answer.json() if answer.headers.get("content-type") == "application/json" else answer.text
            if isinstance(said, dict) and said.get("status") == "logged":
                wait_until_done(self.deployed.store, said["correlationId"], lambda *_: None)
        return said

    def krithi(self, krithi_id: str) -> Krithi:
        with self.deployed.catalogue() as catalogue:
            return catalogue.krithi(krithi_id)

    def any_with(self, *facets: str) -> Krithi:
        """A krithi that no step has had yet."""
        with self.deployed.catalogue() as catalogue:
            ids = (each.id for each in listed(catalogue, facets, limit=200).items)
            self._used.add(chosen := next(each for each in ids if each not in self._used))
            return catalogue.krithi(chosen)

    def published(self) -> Krithi:
        """It has two witnesses."""
        return self.any_with("state:published", f"source:{BOOK_SOURCE}", f"source:{PAGE_SOURCE}")

    def waiting(self) -> Krithi:
        return self.any_with(f"review/lot:{PAGE_SOURCE}, read by html")

    def enriched(self) -> Krithi:
        return self.any_with("queue:generated", "state:published")

    def unknown_raga(self) -> str:
        with self.deployed.catalogue() as catalogue:
            return next(
                each.name for each in waiting_names(catalogue, "raga")[::-1] if each.status == "unknown"
            )

    def merged(self, *krithi_ids: str) -> str:
        """The one that has been merged into another."""
        with self.deployed.catalogue() as catalogue:
            return next(each for each in krithi_ids if catalogue.current(each) != each)

    def doubtful_word(self, *, is_commonest: bool = False) -> tuple[str, str]:
        """One that few krithis have, unless the commonest is asked for, with its language."""
        with self.deployed.catalogue() as catalogue:
            offset = 0 if is_commonest else words.doubtful(catalogue).total * 9 // 10
            [found] = words.doubtful(catalogue, offset=offset, limit=1).items
        return found.word, found.language or "und"

    def pages(self, count: int) -> list[Path]:
        """Files of works that the store doesn't have."""
        new = islice(self._new_works, count)
        return [write_page(self.scratch / f"{each.title.replace(' ', '-')}.html", each) for each in new]

    def file(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text, encoding="utf-8")
        return self.scratch / name

    @cached_property
    def printed(self) -> Krithi:
        """Every leg opens this one's book, since only a book's first opening reads it."""
        return self.published()

    @cached_property
    def line(self) -> str:
        return " ".join(next(repertoire()).lines[-1].split()[:3])


def web_pages(files: list[Path]) -> dict[str, str]:
    """A site's pages, with an index of them."""
    pages = {f"/{file.name}": file.read_text(encoding="utf-8") for file in files}
    return pages | {"/": "".join(f'<p><a href="{path}">{path}</a></p>' for path in pages)}
