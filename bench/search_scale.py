"""A search among 25,000 krithis may cost at most 3 times what it does among 2,500.

The projector is given their votes directly, so this takes a minute where an import takes ten.
"""

import random
import sys
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median

from bench.deployments import stopwatch, verdict
from bench.search_recall import slipped
from grantha_application.deployment import deployment
from grantha_application.services import service_class
from grantha_catalogue.search.finding import search
from grantha_contracts.envelope import new_event
from grantha_runtime.service import in_parts
from grantha_runtime.settings import Settings
from tests.support.builders import variant, voted
from tests.support.invented import works

SIZES, QUERIES = (2_500, 25_000), 60


def main() -> int:
    votes = (
        new_event(
            voted(
                krithi_id=f"k{number}",
                title=work.title,
                lyric_variants=(
                    variant([" ".join(work.lines[a:b]) for a, b in ((4, 6), (7, 10), (11, 17))]),
                ),
            ),
            "bench",
        )
        for number, work in enumerate(works())
    )
    chance, asked = random.Random(1), list(islice(works(), QUERIES))
    queries = [*(slipped(work.title, chance) for work in asked), *(work.lines[-1] for work in asked)]
    medians, held = [], 0
    with (
        tempfile.TemporaryDirectory() as folder,
        deployment(Settings().embedded_in(Path(folder))) as deployed,
        deployed.catalogue() as catalogue,
    ):
        projector = deployed.store.service(service_class("projector"))
        for size in SIZES:
            with catalogue.db.transaction():
                projector.record_history(catalogue.db, in_parts(islice(votes, size - held), 500))
            catalogue.db.execute("VACUUM ANALYZE cards, sound_keys, proposals")
            times: list[float] = []
            found = 0
            for query in queries:
                with stopwatch(times):
                    found += bool(search(catalogue, query).items)
            print(f"Among {size:,}, {found} of {len(queries)} queries find something")
            medians.append(1000 * median(times))
            held = size
    return int(not verdict("a search among 25,000", medians[1], "among 2,500", medians[0], 3, "ms"))


if __name__ == "__main__":
    sys.exit(main())
