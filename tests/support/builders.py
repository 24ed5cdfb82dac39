"""Small, valid records for tests to vary."""

from datetime import UTC, datetime

from grantha_contracts.composition import AttestedVariant, Attribution, Composition, NamedRaga, WitnessRef
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.voting import StructureVoted
from grantha_contracts.proposal import CandidateStructure, Proposal, Quality, Vote
from grantha_contracts.record import Section, SectionText

LINES = ("vātāpi gaṇapatiṁ bhaje'haṁ", "bhūtādi saṁsevita caraṇaṁ")
TYPES = ("PALLAVI", "ANUPALLAVI")


def signature(author="curator", reason=None):
    return Signature(author=author, reason=reason, decided_at=datetime.now(UTC))


def witness_ref(witness_id="w1", tier=1, method="PDF_TEXT"):
    return WitnessRef(
        id=witness_id,
        document_id=f"document-of-{witness_id}",
        source_name=f"tier{tier}.example",
        source_tier=tier,
        source_url=f"file:///{witness_id}.pdf",
        checksum="0" * 64,
        extraction_method=method,
    )


def variant(lines=LINES, witness_id="w1", **changes):
    sections = tuple(SectionText(section_order=n, text=text) for n, text in enumerate(lines, 1))
    attribution = Attribution(witness_id=witness_id)
    return AttestedVariant(
        language="sa", script="latin", sections=sections, attribution=attribution, primary=True
    ).but(**changes)


def composition(**changes):
    return Composition(
        title="vātāpi gaṇapatim",
        composer="Muthuswami Dikshitar",
        composer_id="muthuswami-dikshitar",
        ragas=(NamedRaga(name="Hamsadhvani", id="hamsadhvani"),),
        tala="Adi",
        tala_id="adi",
        sections=tuple(Section(type=kind, order=n) for n, kind in enumerate(TYPES, 1)),
        lyric_variants=(variant(),),
        provenance=dict.fromkeys(
            ("title", "composer", "ragas", "tala", "sections"), Attribution(witness_id="w1")
        ),
        witnesses=(witness_ref(),),
    ).but(**changes)


def proposal(score=95, vote="HIGH", entity_resolution="HIGH", duplicates=(), **changes):
    return Proposal(
        composition=composition(**changes),
        vote=Vote(
            winner=TYPES,
            outcome="single-source",
            confidence=vote,
            reason="one source",
            candidates=(CandidateStructure(sections=TYPES, sources=("tier1.example",), witness_ids=("w1",)),),
        ),
        assertions=(),
        quality=Quality(score=score, grade="GOLD", parts=()),
        entity_resolution=entity_resolution,
        possible_duplicates=duplicates,
        rules_version="test",
        is_lyric_public=True,
    )


def voted(version=1, krithi_id="k1", **changes):
    return StructureVoted(krithi_id=krithi_id, version=version, proposal=proposal(**changes))
