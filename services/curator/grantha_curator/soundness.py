"""Whether a record that was approved may still be shown, now that its witnesses may be gone."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from grantha_carnatic.documents.versions import covers
from grantha_carnatic.names.facts import as_stated
from grantha_carnatic.text.keys import loosen, match_key
from grantha_contracts.composition import Composition, WitnessRef
from grantha_contracts.events.retraction import DocumentRetracted
from grantha_curator.coverage import without_witnesses

_NAMED = ("composer", "tala", "deity", "temple")


@dataclass(frozen=True)
class Support:
    """What attests a krithi today."""

    proposed: Composition | None
    retracted: Mapping[str, DocumentRetracted]
    """By document, what is retracted of it."""
    elsewhere: Collection[str]
    """The ids of the witnesses that have gone to another krithi, as in a split."""

    def left_of(self, record: Composition) -> Composition | None:
        """The record less what has gone to another krithi. None if it needs that, or a retracted witness."""
        lost = self._lost_by(record)
        if any(map(self._is_retracted, lost)):
            return None
        gone = {each.id for each in lost if each.id in self.elsewhere}
        return without_witnesses(record, gone) if gone else record

    def witnesses_left(self, record: Composition) -> int:
        now = {each.id for each in self.proposed.witnesses} if self.proposed else set()
        return sum(each.id in now for each in record.witnesses)

    def says_no_more_than(self, seen: Composition, carried: Composition) -> bool:
        """Whether whoever accepted one record has seen all that is proposed now.

        That is so if it is the same. It is also so if it only lacks witnesses that a person has taken away
        from the record to which that acceptance was last `carried`.
        """
        if not self.proposed:
            return False
        if as_stated(self.proposed) in (as_stated(self.credited(each)) for each in (seen, carried)):
            return True
        has_lost = any(
            self._is_retracted(each) or each.id in self.elsewhere for each in self._lost_by(carried)
        )
        has_lyric = any(each.fits for each in self.proposed.lyric_variants)
        return has_lost and has_lyric and _statements(self.proposed) <= _statements(seen)

    def credited(self, record: Composition) -> Composition:
        """A document that has moved takes its new source's credit and rights at once."""
        now = {each.id: each for each in self.proposed.witnesses} if self.proposed else {}
        witnesses = tuple(
            each.but(source_name=moved.source_name, source_tier=moved.source_tier)
            if (moved := now.get(each.id)) and moved.source_name != each.source_name
            else each
            for each in record.witnesses
        )
        return record if witnesses == record.witnesses else record.but(witnesses=witnesses)

    def _lost_by(self, record: Composition) -> list[WitnessRef]:
        left = {(each.id, each.checksum) for each in self.proposed.witnesses} if self.proposed else set()
        return [each for each in record.witnesses if (each.id, each.checksum) not in left]

    def _is_retracted(self, witness: WitnessRef) -> bool:
        return witness.document_id in self.retracted and covers(self.retracted[witness.document_id], witness)


def _statements(record: Composition) -> set[object]:
    """Everything that a record shows a reader. Another spelling of the title counts as the same title."""
    named = {(name, value) for name in _NAMED if (value := getattr(record, name))}
    return {
        *named,
        ("title", loosen(match_key(record.title or ""))),
        *(("raga", each.id or each.name) for each in record.ragas),
        *(part.text for each in record.lyric_variants if each.fits for part in each.sections),
        *(each.model_dump_json() for each in (*record.meanings, *record.notation)),
    }
