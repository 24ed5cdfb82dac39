"""A curator who answers from the corpus's keys must publish 90% of it within 300 records, 98% of that right.

IMPORTED names a GRANTHA_HOME that holds the corpus already. It is copied, and left as it is.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from grantha_application.deployment import Deployment, deployment, sign
from grantha_application.requests import sampling
from grantha_application.requests.decisions import decision_on
from grantha_carnatic.names import naming
from grantha_carnatic.names.likeness import same_name, same_title
from grantha_carnatic.text.keys import match_key
from grantha_catalogue.queries import canon, samples
from grantha_catalogue.queries.catalogue import Catalogue, Krithi
from grantha_catalogue.queries.listing import listed, tally
from grantha_catalogue.queries.names import waiting_names
from grantha_contracts.composition import Composition, WitnessRef
from grantha_contracts.events.judgements import NameDefined
from grantha_contracts.payload import Payload
from grantha_runtime.settings import Settings
from grantha_runtime.telemetry.logs import configure_logging

SOURCES = {
    "anthology": "guruguha.org",
    "karnatik": "karnatik.com",
    "shivkumar": "shivkumar.org",
    "bilingual": "bilingual.example",
}
BUDGET, TO_PUBLISH, TO_BE_RIGHT, MOST_STUCK = 300, 0.9, 0.98, 0.03


def place_of(witness: WitnessRef) -> tuple[str, int]:
    """Its file's name and its first page."""
    return unquote(witness.source_url.rpartition("/")[2]), int((witness.page_range or "1").split("-")[0])


class Keys:
    def __init__(self, corpus: Path) -> None:
        rows = map(json.loads, (corpus / "expected.jsonl").read_text("utf-8").splitlines())
        self._rows = {(Path(row["file"]).name, row.get("page", 1)): row for row in rows}

    def fault_of(self, record: Composition) -> str | None:
        """Each field must be as the key of one of its witnesses has it."""
        places = [*map(place_of, record.witnesses)]
        rows = [self._rows[place] for place in places if place in self._rows]
        for field in ("title", "composer", "raga", "tala", "sections", "text"):
            said = [row[field] for row in rows if field in row]
            is_stated = len(said) == len(rows) or field == "text"
            if said and is_stated and not any(_agrees(record, field, each) for each in said):
                return f"its {field} is not {said[0]}"[:120]
        return None


def _agrees(record: Composition, field: str, wanted: Any) -> bool:
    if field == "sections":
        return bool([each.type for each in record.sections] == wanted)
    if field == "text":
        texts = [[match_key(each.text) for each in variant.sections] for variant in record.lyric_variants]
        return any([*map(match_key, sections)] in texts for sections in wanted.values())
    value = (record.ragas[0].name if record.ragas else None) if field == "raga" else getattr(record, field)
    if not (value and wanted):
        return not value and not wanted
    spellings = wanted if isinstance(wanted, list) else [wanted]
    kind: Any = field
    return any(
        same_title(value, each) if field == "title" else same_name(kind, value, each) for each in spellings
    )


class KeyedCurator:
    def __init__(self, deployed: Deployment, catalogue: Catalogue, keys: Keys) -> None:
        self.deployed, self.catalogue, self.keys, self.opened = deployed, catalogue, keys, 0

    @property
    def published(self) -> float:
        states = tally(self.catalogue, "state")
        return states.get("published", 0) / sum(states.values())

    def do(self, what: str, opened: int, payloads: Sequence[Payload]) -> None:
        self.deployed.carry_out(payloads)
        self.opened += opened
        print(f"{self.opened:5} opened  {self.published:6.1%} published  {what}", flush=True)

    def fault_of(self, krithi: Krithi) -> str | None:
        return self.keys.fault_of(krithi.proposal.composition) if krithi.proposal else "it has no witness"

    def settle_common_composers(self) -> None:
        waiting = [
            each
            for each in waiting_names(self.catalogue, "composer")
            if each.krithis > 1 and each.status == "unknown"
        ]
        reference = self.catalogue.reference()
        meant = [naming.define(reference, "new", "composer", each.name) for each in waiting]
        self.do("names", len(waiting), [NameDefined(**each._asdict(), signature=sign()) for each in meant])

    def sample_lots(self, seed: int) -> None:
        for lot in samples.lots(self.catalogue):
            if lot.queue == "review" and not lot.name.startswith("additions") and self.published < TO_PUBLISH:
                drawn = sampling.draw(self.catalogue, lot, sign(), seed)
                if self.opened + len(drawn.draw.drawn) <= BUDGET:
                    self.deployed.carry_out([drawn])
                    self.read(samples.sample(self.catalogue, drawn.sample_id))

    def read(self, sample: samples.Sample) -> None:
        verdicts, faults = [], 0
        for krithi_id in sample.draw.drawn:
            fault = self.fault_of(self.catalogue.krithi(krithi_id))
            verdicts.append(sampling.read(sample, krithi_id, not fault, sign(reason=fault)))
            if (faults := faults + bool(fault)) > sample.draw.allowed:
                break
        self.deployed.carry_out(verdicts)
        sample = samples.sample(self.catalogue, sample.id)
        decision = [sampling.accept(sample, sign())] if sample.state == "passed" else []
        what = f"{sample.draw.lot}: {len(sample.draw.members)} krithis, {faults} wrong, {sample.state}"
        self.do(what, len(verdicts), decision)

    def go_one_by_one(self) -> None:
        queue = listed(self.catalogue, ["queue:review", "state:in_review"], "impact", limit=10_000).items
        waiting = [self.catalogue.krithi(each.id) for each in queue]
        ready = [
            each for each in waiting if each.standing and each.standing.review and each.standing.review.lot
        ]
        while ready and self.published < TO_PUBLISH and self.opened < BUDGET:
            size = min(10, BUDGET - self.opened)
            opened, ready = ready[:size], ready[size:]
            right = [each for each in opened if not self.fault_of(each)]
            self.do("one by one", len(opened), [decision_on(each, "accept", sign()) for each in right])


def main() -> int:
    if not (corpus := os.environ.get("CORPUS")):
        print("No CORPUS, so no keys to answer from.")
        return 0
    with filled(Path(corpus)) as (deployed, catalogue):
        curator = KeyedCurator(deployed, catalogue, Keys(Path(corpus)))
        causes = [
            set(each.standing.review.causes if each.standing and each.standing.review else ())
            for each in catalogue.krithis()
        ]
        stuck = sum(bool(each & {"names", "unpublishable"}) for each in causes) / len(causes)
        print(f"Of {len(causes)} krithis, {stuck:.1%} wait on a name or are unpublishable (at most 3%)")
        curator.do("by rule", 0, [])
        curator.settle_common_composers()
        curator.sample_lots(int(os.environ.get("SEED", "1")))
        curator.go_one_by_one()
        faults = [curator.keys.fault_of(each.published.composition) for each in canon.everything(catalogue)]
        right = faults.count(None) / len(faults)
        print(f"{right:.2%} of the {len(faults)} published are right by the keys (at least 98%)")
        print(*(f"  {fault}\n" for fault in faults if fault), sep="", end="")
        return int(curator.published < TO_PUBLISH or right < TO_BE_RIGHT or stuck > MOST_STUCK)


@contextmanager
def filled(corpus: Path) -> Iterator[tuple[Deployment, Catalogue]]:
    """A store that holds the corpus, and is deleted afterwards."""
    configure_logging("error")
    with tempfile.TemporaryDirectory() as folder:
        _fill(home := Path(folder, "home"), corpus)
        with deployment(Settings().embedded_in(home)) as deployed, deployed.catalogue() as catalogue:
            yield deployed, catalogue


def _fill(home: Path, corpus: Path) -> None:
    if imported := os.environ.get("IMPORTED"):
        subprocess.run(["cp", "-a", imported, home], check=True)
        return
    own = {name: value for name, value in os.environ.items() if not name.startswith("GRANTHA_")}
    for name, source in SOURCES.items():
        command = [sys.executable, "-m", "grantha_cli", "import", "--source", source, str(corpus / name)]
        subprocess.run(command, env=own | {"GRANTHA_HOME": str(home)}, check=True, capture_output=True)


if __name__ == "__main__":
    sys.exit(main())
