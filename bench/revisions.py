"""A krithi's pages and routes may take at most 1.3 times as long after 300 edits as after one.

Each time is the median of whole answers over HTTP, by turns, for two krithis of about one length.
"""

import json
import sys
from collections import defaultdict
from statistics import median

from bench.deciding import decide
from bench.deployments import desk_of, stopwatch, verdict

EDITS, TURNS, AT_MOST = 300, 60, 1.3
ADDRESSES = {
    "a krithi's page": "/songs/{id}",
    "a revision's page": "/songs/{id}/revisions/{last}",
    "a krithi in the API": "/v1/krithis/{id}",
    "a revision in the API": "/v1/krithis/{id}/revisions/{last}",
    "a revision's changes in the API": "/v1/krithis/{id}/revisions?limit=1",
}


def main() -> int:
    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    with desk_of(100) as desk:
        published = desk.get("/v1/krithis", params={"limit": 200}).json()["items"]
        published.sort(key=lambda each: len(json.dumps(each)))
        krithis = {1: published[len(published) // 2], EDITS: published[len(published) // 2 + 1]}
        for edits, krithi in krithis.items():
            pallavi = krithi["composition"]["lyricVariants"][0]["sections"][0]["text"]
            for turn in range(edits):
                edit = {
                    "field": "text",
                    "sectionOrder": 1,
                    "value": f"{pallavi} {('rAma', 'dEva')[turn % 2]}",
                }
                decide(desk, krithi["id"], "edits", edit, [])
            krithi["last"] = desk.get(f"/v1/krithis/{krithi['id']}").json()["revision"]
            assert krithi["last"] > edits
        for _ in range(TURNS):
            for name, address in ADDRESSES.items():
                for edits, krithi in krithis.items():
                    with stopwatch(times[name, edits]):
                        desk.get(address.format(**krithi)).raise_for_status()
    ms = {key: 1000 * median(each) for key, each in times.items()}
    met = [
        verdict(f"{name} after {EDITS} edits", ms[name, EDITS], "after one", ms[name, 1], AT_MOST, "ms")
        for name in ADDRESSES
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
