"""What two runs over the same documents must agree on."""

import json
from collections import Counter
from dataclasses import dataclass, field

from grantha_catalogue.reports.digest import _ID, _hash
from grantha_contracts.composition import Composition

_EDITED = "alternateTitle"


@dataclass(frozen=True)
class Outcome:
    digest: str
    canon: Counter = field(repr=False)
    """Each published record's title and hash, free of minted ids and of the field that curators edit."""

    @classmethod
    def of(cls, grantha, records=None):
        """`records` are a consumer's. Without them, the canon is exported."""
        names = {each.alias for each in Composition.model_fields.values()} - {_EDITED}
        canon = Counter()
        for record in grantha.export() if records is None else records:
            kept = {name: record[name] for name in names}
            kept["provenance"].pop(_EDITED, None)
            canon[record["title"], _hash(_ID.sub("", json.dumps(kept)))] += 1
        assert canon
        return cls(grantha.digest(), canon)

    def assert_equals(self, other):
        assert self.digest == other.digest
        differing = (self.canon - other.canon) + (other.canon - self.canon)
        assert not differing, f"the canons differ in {sorted({title for title, _ in differing})}"

    def __str__(self):
        return f"{self.digest}; {self.canon.total()} published"
