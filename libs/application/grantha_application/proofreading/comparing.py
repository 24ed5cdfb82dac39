"""What a change of marks does to a document's songs."""

from collections.abc import Sequence

from pydantic import computed_field

from grantha_contracts.model import Model
from grantha_contracts.record import ExtractionRecord
from grantha_extractor.proofs.explanation import Explained
from grantha_extractor.sameness import SongSketch, pairs
from grantha_extractor.witnesses import fingerprint


class SongChanges(Model):
    songs: int
    """How many songs the document has afterwards."""
    new: tuple[str, ...]
    """The title of each song that it lacked. The other two lists hold titles too."""
    changed: tuple[str, ...]
    gone: tuple[str, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        songs, before = f"{self.songs:,} song{'s' * (self.songs != 1)}", self.songs - len(self.new)
        if not (self.new or self.changed or self.gone):
            return f"{songs}, read as before."
        counts = {"new": self.new, "read differently": self.changed, "gone": self.gone}
        how = ", ".join(f"{len(titles):,} {name}" for name, titles in counts.items() if titles)
        was = before + len(self.gone)
        return f"{songs}{f' in place of {was:,}' * (was != self.songs)}: {how}."


def compared(before: Sequence[Explained], after: Sequence[Explained]) -> SongChanges:
    same = {id(each) for each in before} & {id(each) for each in after}  # a proofreader reuses its songs
    old, new = (
        dict(enumerate(it.record for it in songs if it.record and id(it) not in same))
        for songs in (before, after)
    )
    partner = pairs(*({at: SongSketch.of(it) for at, it in records.items()} for records in (new, old)))
    taken = set(partner.values())
    return SongChanges(
        songs=sum(bool(each.record) for each in after),
        new=tuple(_title(it) for at, it in new.items() if at not in partner),
        changed=tuple(
            _title(it)
            for at, it in new.items()
            if at in partner and fingerprint(it) != fingerprint(old[partner[at]])
        ),
        gone=tuple(_title(it) for at, it in old.items() if at not in taken),
    )


def _title(record: ExtractionRecord) -> str:
    return record.title or "Untitled"
