"""Witnesses for tests. The lyrics are Dikshitar's and Tyagaraja's."""

from datetime import UTC, datetime, timedelta
from itertools import count

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.names.reference import Reference
from grantha_contracts.events.judgements import Signature, VoteOverridden
from grantha_contracts.events.resolution import KrithiResolved
from grantha_contracts.identity import ResolvedWitness
from grantha_contracts.record import ExtractionRecord, LyricVariant, Raga, Section, SectionText
from grantha_voter.proposal import propose

P, A, C, S = "PALLAVI", "ANUPALLAVI", "CHARANAM", "SAMASHTI_CHARANAM"
TIER_1, TIER_2, TIER_3, TIER_4 = "guruguha.org", "swathithirunalfestival.org", "shivkumar.org", "karnatik.com"
BLOG = "guru-guha.blogspot.com"

PALLAVI = "vātāpi gaṇapatiṁ bhaje’haṁ\nvāraṇāsyaṁ varapradaṁ śrī"
ANUPALLAVI = (
    "bhūtādi saṁsevita caraṇaṁ\nbhūta bhautika prapañca bharaṇaṁ\n"
    "vītarāgiṇaṁ vinata yoginaṁ\nviśvakāraṇaṁ vighnavāraṇaṁ"
)
CHARANAM = (
    "purā kumbhasambhava munivara prapūjitaṁ trikoṇa madhyagataṁ\n"
    "murāri pramukhādyupāsitaṁ mūlādhāra kṣetrasthitaṁ"
)
SECOND_CHARANAM = (
    "parādi catvāri vāgātmakaṁ praṇava svarūpa vakratuṇḍaṁ\nnirantaraṁ niṭila candrakhaṇḍaṁ"
    " nija vāmakara vidhṛtekṣu daṇḍaṁ"
)
STRAY = "endarō mahānubhāvulu andariki vandanamulu\ncanduru varṇuni anda candamunu hṛdayāravindamuna jūci"

PAC = ((P, PALLAVI), (A, ANUPALLAVI), (C, CHARANAM))
PA = PAC[:2]
PACC = (*PAC, (C, SECOND_CHARANAM))

NOON = datetime(2025, 1, 1, 12, tzinfo=UTC)
_REFERENCE = Reference()
_serial = count(1)


def lyric(texts, script="latin", language="sa"):
    sections = tuple(
        SectionText(section_order=order, text=text) for order, text in enumerate(texts, 1) if text
    )
    return LyricVariant(language=language, script=script, sections=sections)


def witness(source, sections=PAC, *, script="latin", language="sa", raga="Hamsadhvani", **fields):
    """Witnesses of one source rank in the order in which they are made."""
    serial = next(_serial)
    stated = {
        "title": "vātāpi gaṇapatim",
        "composer": "Muthuswami Dikshitar",
        "ragas": (Raga(name=raga),) if raga else (),
        "tala": "Adi",
        "sections": tuple(Section(type=kind, order=order) for order, (kind, _) in enumerate(sections, 1)),
        "lyric_variants": (lyric([text for _, text in sections], script, language),) if sections else (),
        "extraction_method": "PDF_TEXT",
        "confidence": 1,
        "confidence_level": "HIGH",
    }
    record = ExtractionRecord(
        **stated | fields,
        source_url=f"https://{source}/{serial}",
        source_name=source,
        source_tier=packaged_rules().source(source).tier,
        extraction_timestamp=NOON,
        checksum=f"{serial:064}",
        reader="test",
        reader_version="1",
    )
    return ResolvedWitness(
        id=f"witness-{serial}",
        document_id=f"document-{serial}",
        ordinal=1,
        record=record,
        composer=record.composer and _REFERENCE.resolve("composer", record.composer),
        ragas=tuple(_REFERENCE.resolve("raga", each.name) for each in record.ragas),
        tala=record.tala and _REFERENCE.resolve("tala", record.tala),
        deity=record.deity and _REFERENCE.resolve("deity", record.deity),
    )


def resolved(*witnesses, krithi_id="k", version=1, **fields):
    return KrithiResolved(krithi_id=krithi_id, version=version, witnesses=witnesses, **fields)


def proposed(*witnesses, rules=None, override=None):
    return propose(resolved(*witnesses), rules or packaged_rules(), override)


def signed(minute=0, reason="as sung in the school"):
    return Signature(author="curator", reason=reason, decided_at=NOON + timedelta(minutes=minute))


def overridden(sections, minute=0, krithi_id="k"):
    return VoteOverridden(krithi_id=krithi_id, sections=sections, signature=signed(minute))


def with_tier(source, tier):
    rules = packaged_rules()
    others = (each for each in rules.sources if each.name != source)
    return rules.but(sources=(*others, rules.source(source).but(tier=tier)))
