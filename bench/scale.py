"""Ten times the corpus, on Kafka: the cost of a witness, and each service's memory.

Both sizes are generated, in the corpus's mix of books and pages. The cost is the CPU time of the seven
services, their children and PostgreSQL. Memory is the peak resident size of a service with its children.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil

from bench.deployments import on_kafka, verdict
from grantha_contracts.topics import SERVICES
from tests.support.invented import write_repertoire

SMALL = int(os.environ.get("WITNESSES", "2300"))
MEGABYTES = 500


def family(process: psutil.Process) -> tuple[float, float]:
    """CPU seconds so far, ended children's too, and megabytes resident now."""
    seconds = megabytes = 0.0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(member.cpu_times()[:4])
            megabytes += member.memory_info().rss / 1e6
    return seconds, megabytes


def take_in(witnesses: int) -> tuple[float, dict[str, float]]:
    """Milliseconds a witness, and each service's peak."""
    with tempfile.TemporaryDirectory() as folder, on_kafka() as (grantha, services, postgres):
        sources = write_repertoire(Path(folder, "documents"), witnesses)
        names, processes = [*SERVICES, "PostgreSQL"], [*services, postgres]
        before = [family(process)[0] for process in processes]
        peaks = dict.fromkeys(SERVICES, 0.0)
        with ThreadPoolExecutor(1) as pool:
            imports = [
                pool.submit(grantha, "import", "--source", name, *paths) for name, paths in sources.items()
            ]
            while wait(imports, timeout=0.5).not_done:
                for name, service in zip(SERVICES, services, strict=True):
                    peaks[name] = max(peaks[name], family(service)[1])
        costs = [
            1000 * (family(p)[0] - start) / witnesses for p, start in zip(processes, before, strict=True)
        ]
        print(*(each.result().stdout for each in imports), sep="", end="")
        print("  ms a witness:", ", ".join(f"{n} {cost:.1f}" for n, cost in zip(names, costs, strict=True)))
        return sum(costs), peaks


def main() -> int:
    (small, _), (large, peaks) = take_in(SMALL), take_in(10 * SMALL)
    is_linear = verdict(f"a witness of {10 * SMALL:,}", large, f"of {SMALL:,}", small, 1.2, "ms")
    print(f"peak MB (at most {MEGABYTES}):", ", ".join(f"{name} {peak:.0f}" for name, peak in peaks.items()))
    return int(not is_linear or max(peaks.values()) > MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
