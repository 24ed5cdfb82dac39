"""A decision on a krithi that has had 300 may take at most 1.5 times as long as on one that has had none.

Each time is the median of whole requests over HTTP, until the decision's effect can be read, by turns.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median
from typing import Any

import httpx

from bench.deployments import desk_of, stopwatch, verdict

EARLIER, TURNS = 300, 24


def decisions(record: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Endless: corrections of each line in turn, among edits of fields, withdrawals and undoings."""
    sections = [each["text"].split("\n") for each in record["lyricVariants"][0]["sections"]]
    places = cycle((order, at) for order, lines in enumerate(sections) for at in range(len(lines)))
    for turn, (order, at) in enumerate(places):
        sections[order][at] += " rAma"
        yield "edits", {"field": "text", "sectionOrder": order + 1, "value": "\n".join(sections[order])}
        yield "edits", {"field": "alternateTitle", "value": f"Title {turn}"}
        yield "decisions", {"action": "withdraw"}
        yield "decisions", {"action": "publish"}
        yield "edits", {"field": "temple", "value": f"Temple {turn}"}
        yield "decisions", {"action": "undo"}


def decide(desk: httpx.Client, krithi_id: str, route: str, body: dict[str, Any], times: list[float]) -> None:
    url = f"/v1/admin/krithis/{krithi_id}"
    seen = {"seenVersion": desk.get(url).json()["standingVersion"]}
    with stopwatch(times):
        assert desk.post(f"{url}/{route}", json=body | seen).raise_for_status().json()["status"] == "done"


def main() -> int:
    times: dict[str, list[float]] = defaultdict(list)
    with desk_of(500) as desk:
        published = desk.get("/v1/krithis", params={"limit": 1 + TURNS // 6}).json()["items"]
        (old, of_old), *fresh = ((each["id"], decisions(each["composition"])) for each in published)
        for asked in islice(of_old, EARLIER):
            decide(desk, old, *asked, [])
        for new, of_new in fresh:
            for asked in islice(of_new, 6):
                decide(desk, new, *asked, times["new"])
                decide(desk, old, *next(of_old), times["old"])
    after, first = (1000 * median(times[name]) for name in ("old", "new"))
    return int(not verdict(f"a decision after {EARLIER}", after, "one of the first six", first, 1.5, "ms"))


if __name__ == "__main__":
    sys.exit(main())
